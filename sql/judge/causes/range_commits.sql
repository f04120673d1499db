-- One row per shift and commit in its range. A range is whole if git or GitHub listed it; otherwise
-- only the measured commits are known.
-- needs shifts where not is_order_guessed
with measured as materialized (
    select
        incident_id, project, previous_sha, shifts.commit_sha, git_position, author,
        commits.commit_order as position,
        commits.commit_sha as sha,
        commits.commit_title as title,
        commits.commit_order = previous_order as is_start,
        commits.commit_order = shifts.commit_order as is_end
    from shifts
    inner join analysis.commits using (project)
    where
        commits.commit_order between previous_order and shifts.commit_order and not is_order_guessed
),

ends as materialized (
    select
        incident_id, project, previous_sha, commit_sha,
        min(git_position) filter (is_start) as start,
        min(git_position) filter (is_end) as stop
    from measured
    group by all
),

-- The best of three sources lists the range.
listed as (
    select incident_id, project, position, sha, title, author, 1 as source
    from (select incident_id, project, unnest(range(start + 1, stop + 1)) as position from ends)
    inner join store.git_commits using (project, position)
    union all
    select incident_id, project, position, sha, title, null, 2
    from ends
    inner join store.fetched_ranges using (project, previous_sha, commit_sha)
    union all
    select incident_id, project, position, sha, title, author, 3
    from measured
    where sha is not null and not is_start
)

select
    incident_id, project, position, sha, title, author, pr,
    source < 3 as is_range_whole,
    max(source) over (partition by incident_id, sha) = 3 as is_measured,
    (project, sha) in (select project, sha from store.commit_paths) as has_known_files
from listed
left join analysis.merge_commits using (project, sha)
qualify source = min(source) over (partition by incident_id)
