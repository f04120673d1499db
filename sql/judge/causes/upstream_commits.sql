-- One row per incident and commit that a project which it installs from main gained between the
-- runs on either side. Where that cannot be told there is one row, with no commit.
-- kept
with histories as (
    select project, sha, committed_at, title from store.git_commits where position is not null
    union all
    select project, commit_sha, dated_at, commit_title
    from analysis.commits
    where order_basis in ('commit_time', 'run_time') and commit_sha is not null
),

known as (
    select project as upstream, min(committed_at) as known_from from histories group by project
)

select incident_id, upstream, sha, committed_at, title
from upstreams
left join known using (upstream)
left join histories
    on upstream = project and committed_at > before_at and committed_at <= after_at
where sha is not null or (known_from <= before_at and after_at is not null) is not true
