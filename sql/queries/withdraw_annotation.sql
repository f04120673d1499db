-- Removes a runner's annotation of a commit, also if it was stored under an abbreviation.
delete from store.annotations
where
    project = $project
    and runner = $runner
    and (commit_sha = $commit_sha or len(commit_sha) >= 7 and starts_with($commit_sha, commit_sha))
