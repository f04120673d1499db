-- One row per incident, with what a list says beside the view's columns: how many commits could
-- have done it, the pull requests that may be named and, if one commit stands out, that commit.
with prime as (
    select incident_id, commit_sha as suspect_sha, title as suspect_title
    from analysis.suspects
    where is_range_whole and not is_cleared
    window by_rank as (partition by incident_id order by rank)
    qualify row_number() over by_rank = 1 and not is_unlikely and (
        drops_shown > lead(drops_shown) over by_rank or lead(is_unlikely) over by_rank is not false
    )
)

select published.*, suspect_sha, suspect_title, suspects_left, is_narrowed, named_prs
from v1.incidents as published
inner join analysis.incidents using (incident_id)
left join prime using (incident_id)
order by published.rank
