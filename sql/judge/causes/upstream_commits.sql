-- One row per shift and commit that a project which it installs from main gained between the runs
-- on either side. Where that cannot be told there is one row, with no commit. `slowed_in` is the
-- incident of that project whose range holds the commit.
-- kept
-- needs store.cause_rules where setting = 'installs_from_main'
with upstreams as (
    select incident_id, value as upstream, max(before_at) as before_at, min(after_at) as after_at
    from neighbouring_runs as runs
    inner join store.cause_rules as rules
        on analysis.glob_matches(runs.project, coalesce(rules.project, '*'))
    where setting = 'installs_from_main' and value != runs.project
    group by incident_id, value
),

histories as (
    select project, sha, committed_at, title from store.git_commits where position is not null
    union
    select project, commit_sha, dated_at, commit_title
    from analysis.commits
    where order_basis in ('commit_time', 'run_time') and commit_sha is not null
),

slowdowns as (
    select project, sha, min(incident_id) as slowed_in
    from range_commits
    inner join shifts using (incident_id, project)
    where incident_id > 0 and is_confirmed and not (is_suite_wide or is_muted)
    group by project, sha
)

select
    incident_id, upstream, sha, committed_at, title, slowed_in,
    list_bool_or([analysis.path_kind(path) in ('code', 'dependency') for path in paths])
        is not false as could_matter
from upstreams
left join histories on upstream = project and committed_at > before_at and committed_at <= after_at
left join store.commit_paths using (project, sha)
left join slowdowns using (project, sha)
where sha is not null or after_at is null or not exists (
    from histories as known where known.project = upstream and known.committed_at <= before_at
)
