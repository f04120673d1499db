-- One row per shift and commit in its range. A range is whole if git or GitHub listed it; otherwise
-- only the measured commits are known.
-- needs shifts where not is_order_guessed
with ranges as materialized (
    select
        incident_id, shifts.project, previous_sha, shifts.commit_sha,
        range(previous_order + 1, shifts.commit_order + 1) as commit_orders,
        range(before.git_position + 1, after.git_position + 1) as git_positions
    from shifts
    inner join analysis.commits as before
        on shifts.project = before.project and previous_order = before.commit_order
    inner join analysis.commits as after
        on shifts.project = after.project and shifts.commit_order = after.commit_order
    where not is_order_guessed
),

-- The best of three sources lists the range.
listed as (
    select incident_id, project, position, sha, title, author, 1 as source
    from (select incident_id, project, unnest(git_positions) as position from ranges)
    inner join store.git_commits using (project, position)
    union all
    select incident_id, project, position, sha, title, null, 2
    from ranges
    inner join store.fetched_ranges using (project, previous_sha, commit_sha)
    union all
    select incident_id, project, commit_order, commit_sha, commit_title, author, 3
    from (select incident_id, project, unnest(commit_orders) as commit_order from ranges)
    inner join analysis.commits using (project, commit_order)
    where commit_sha is not null
)

select
    incident_id, project, position, sha, title, author, pr,
    source < 3 as is_range_whole,
    max(source) over (partition by incident_id, sha) = 3 as is_measured,
    (project, sha) in (select project, sha from store.commit_paths) as has_known_files
from listed
left join analysis.merge_commits using (project, sha)
qualify source = min(source) over (partition by incident_id)
