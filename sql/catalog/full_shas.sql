-- One row per abbreviated sha that stands for exactly one longer sha in its project.
-- kept
with shas as (
    select project, unnest([commit_sha, base_sha]) as sha
    from store.runs
    inner join store.runners using (runner_key)
    union
    select project, sha from store.git_commits
    union
    select project, unnest([merge_sha, base_sha]) from store.pull_requests
    union
    select project, commit_sha from store.annotations
    union
    select project, commit_sha from store.ci_failures
    union
    select project, unnest([commit_ref, previous_ref]) from store.incident_ledger
)

select short.project, short.sha, max(long.sha) as full_sha
from shas as short
inner join shas as long
    on short.project = long.project and left(short.sha, 7) = left(long.sha, 7)
where analysis.is_abbreviation(short.sha, long.sha)
group by short.project, short.sha
having starts_with(max(long.sha), min(long.sha))
