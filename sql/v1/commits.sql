-- One row per commit that a run measured as main, or that a pull request was based on.
select project, commit_sha, commit_order, order_basis, committed_at, commit_title, merged_pr
from analysis.commits
