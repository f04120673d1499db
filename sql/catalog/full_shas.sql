-- One row per abbreviated sha that stands for exactly one longer sha in its project.
-- kept
with mentions as (
    select project, unnest([commit_sha, base_sha]) as sha
    from store.runs
    inner join store.runners using (runner_key)
    union all
    select project, sha from store.git_commits
    union all
    select project, unnest([merge_sha, base_sha]) from store.pull_requests
    union all
    select project, commit_sha from store.annotations
    union all
    select project, commit_sha from store.ci_failures
    union all
    select project, unnest([commit_ref, previous_ref]) from store.incident_ledger
),

shas as materialized (select distinct project, sha, left(sha, 7) as start from mentions)

select project, short.sha, max(long.sha) as full_sha
from shas as short
inner join shas as long using (project, start)
where analysis.is_abbreviation(short.sha, long.sha)
group by project, short.sha
having starts_with(max(long.sha), min(long.sha))
