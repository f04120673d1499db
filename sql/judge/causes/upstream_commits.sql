-- One row per shift and commit that a project which it installs from main gained between the runs
-- on either side. Where that cannot be told there is one row, with no commit.
-- kept
with upstreams as (
    select incident_id, value as upstream, max(before_at) as before_at, min(after_at) as after_at
    from neighbouring_runs
    inner join shifts using (incident_id)
    inner join store.cause_rules
        on analysis.glob_matches(shifts.project, coalesce(cause_rules.project, '*'))
    where setting = 'installs_from_main' and value != shifts.project
    group by incident_id, value
),

histories as (
    select project, sha, committed_at, title from store.git_commits where position is not null
    union
    select project, commit_sha, dated_at, commit_title
    from analysis.commits
    where order_basis in ('commit_time', 'run_time') and commit_sha is not null
)

select
    incident_id, upstream, sha, committed_at, title,
    list_bool_or(
        [analysis.path_kind(path) in ('code', 'dependency') for path in paths]
    ) is not false
        as could_matter
from upstreams
left join (
    select project as upstream, min(committed_at) as known_from from histories group by project
)
    using (upstream)
left join histories on upstream = project and committed_at > before_at and committed_at <= after_at
left join store.commit_paths using (project, sha)
where sha is not null or (known_from <= before_at and after_at is not null) is not true
