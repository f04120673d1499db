-- One row per incident and commit that a project which it installs from main gained between the
-- runs on either side.
-- kept
with windows as (
    select incident_id, value as upstream, max(before_at) as before_at, min(after_at) as after_at
    from flanks
    inner join incident_sizes using (incident_id)
    inner join store.cause_rules
        on analysis.glob_matches(incident_sizes.project, coalesce(cause_rules.project, '*'))
    where setting = 'installs_from_main' and value != incident_sizes.project
    group by incident_id, value
),

histories as (
    select project, sha, committed_at, title from store.git_commits where position is not null
    union all
    select project, commit_sha, dated_at, commit_title
    from analysis.commits
    where order_basis in ('commit_time', 'run_time') and commit_sha is not null
)

select incident_id, upstream, sha, committed_at, title
from windows
inner join histories on upstream = project and committed_at > before_at and committed_at <= after_at
