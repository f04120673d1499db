-- One row per pull request that a source describes.
select project, pr, title, state, merged_at, merge_sha, base_branch
from store.pull_requests
