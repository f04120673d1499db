-- One row per commit range in which a level changed, and commit in it. A range is whole if git or
-- GitHub listed it; otherwise only the commits that some runner measured are known.
-- kept
with ranges as (
    select distinct project, previous_order, commit_order, previous_sha, commit_sha
    from findings
    where verdict is distinct from 'noisy' and not is_order_guessed
),

places as (
    select
        project, commit_order as place, commit_sha as sha, commit_title as title,
        git_position, order_basis
    from analysis.commits
    where commit_order is not null
),

from_git as (
    select project, previous_order, commit_order, position, sha, title
    from (
        select
            ranges.project,
            previous_order,
            commit_order,
            unnest(range(before.git_position + 1, after.git_position + 1)) as position
        from ranges
        inner join places as before
            on ranges.project = before.project and previous_order = before.place
        inner join places as after on ranges.project = after.project and commit_order = after.place
    )
    inner join store.git_commits using (project, position)
),

from_github as (
    select project, previous_order, commit_order, position, sha, title
    from ranges
    inner join store.fetched_ranges using (project, previous_sha, commit_sha)
    anti join from_git using (project, previous_order, commit_order)
),

whole as (
    from from_git union all from from_github
),

measured_only as (
    select project, previous_order, commit_order, place as position, sha, title
    from (
        select *, unnest(range(previous_order + 1, commit_order + 1)) as place
        from ranges
        anti join whole using (project, previous_order, commit_order)
    )
    inner join places using (project, place)
    where sha is not null
),

listed as (
    select *, true as is_range_whole from whole
    union all
    select *, false from measured_only
)

select
    listed.*,
    merge_commits.pr,
    measured.sha is not null as is_measured
from listed
left join analysis.merge_commits using (project, sha)
left join (select distinct project, sha from places) as measured using (project, sha)
