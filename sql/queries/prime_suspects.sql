-- One row per incident: how many commits could have done it, what to do next, the pull requests
-- that may be named and, if something sets one commit apart from the others, that commit.
with in_play as (
    select
        *,
        drops_shown > lead(drops_shown) over by_rank as is_shown_by_its_run,
        words_shared > lead(words_shared) over by_rank as is_closest_in_words,
        lead(is_unlikely) over by_rank is not false as is_alone
    from analysis.suspects
    where is_range_whole and not is_cleared
    window by_rank as (partition by incident_id order by rank)
    qualify row_number() over by_rank = 1
),

prime as (
    select incident_id, in_play.commit_sha as suspect_sha, title as suspect_title
    from in_play
    inner join analysis.incidents using (incident_id)
    where
        not is_unlikely
        and (is_shown_by_its_run or is_narrowed and (is_alone or is_closest_in_words))
)

select
    incident_id,
    suspect_sha,
    suspect_title,
    suspects_left as suspects,
    is_narrowed,
    named_prs,
    next_steps.reason as next_step
from analysis.incidents
inner join v1.next_steps using (incident_id)
left join prime using (incident_id)
