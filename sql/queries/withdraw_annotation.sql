-- Removes a runner's annotation of a commit, also if it was stored under an abbreviation.
delete from store.annotations
where
    project = $project
    and runner = $runner
    and analysis.is_same_commit(commit_sha, $commit_sha)
