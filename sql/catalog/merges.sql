-- One row per merged pull request that can be placed: the first measured commit that contains it.
-- A merge commit that no run measured is placed by git or, failing that, by its time.
-- kept
with unmeasured as (
    select merge_commits.project, merge_commits.pr, git.position as git_position, merged_at
    from merge_commits
    anti join commits on merge_commits.project = commits.project and merge_commits.sha = commit_sha
    left join store.git_commits as git using (project, sha)
    left join store.pull_requests using (project, pr)
),

ordered as (
    select * from commits where commit_order is not null
),

dates as (
    select project, dated_at, min(commit_order) as commit_order from ordered group by all
)

select project, merged_pr as pr, commit_order from ordered where merged_pr is not null
union all
select unmeasured.project, pr, commit_order
from (from unmeasured where git_position is not null) as unmeasured
asof inner join ordered
    on unmeasured.project = ordered.project and unmeasured.git_position <= ordered.git_position
union all
select unmeasured.project, pr, commit_order
from (from unmeasured where git_position is null) as unmeasured
asof inner join dates on unmeasured.project = dates.project and merged_at <= dated_at
