-- One row per failed job in a Dr. CI comment.
select distinct
    failures.project, pr, coalesce(full_sha, commit_sha) as commit_sha, category, job, message
from store.ci_failures as failures
left join analysis.full_shas on failures.project = full_shas.project and commit_sha = sha
