-- One row per commit that a run measured as main, or that a pull request was based on.
with tagged as (
    select project, sha as commit_sha, list(name order by name) as tags
    from store.git_refs
    where kind = 'tag'
    group by project, sha
)

select
    project, commit_sha, commit_order, order_basis, committed_at, commit_title, merged_pr, author,
    coalesce(tags, []) as tags
from analysis.commits
left join tagged using (project, commit_sha)
