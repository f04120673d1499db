-- One row per merged pull request that can be placed, and measured commit that first contains it.
-- Where no run measured its commit, git places it or, failing that, the time of its merge.
-- kept
with ordered as (
    select * from commits where commit_order is not null
),

by_commit as (
    select project, merged_pr as pr, commit_order from ordered where merged_pr is not null
    union
    select landed.project, pr, commit_order
    from (from merge_commits inner join store.git_commits using (project, sha)) as landed
    asof inner join (from ordered where git_position is not null) as ordered
        on landed.project = ordered.project and position <= git_position
    union
    select listed.project, pr, min(commit_order)
    from merge_commits
    inner join store.fetched_ranges as listed using (project, sha)
    inner join ordered
        on listed.project = ordered.project and listed.commit_sha = ordered.commit_sha
    group by listed.project, pr, sha
),

-- What merged into any other branch than main or ghstack's has not reached main.
unplaced as (
    select project, pr, merged_at, base_branch is not null as is_ghstack
    from store.pull_requests
    anti join merge_commits using (project, pr)
    where state = 'merged' and coalesce(base_branch like 'gh/%/base', true)
),

-- GitHub learns of a ghstack landing just after its commit was made.
just_after as (
    select unplaced.project, pr, commit_order
    from unplaced
    asof inner join (
        select project, committed_at, max(commit_order) as commit_order, count(merged_pr) as claims
        from ordered
        group by project, committed_at
    ) as made on unplaced.project = made.project and merged_at >= committed_at
    where
        is_ghstack and claims = 0 and merged_at <= committed_at + analysis.longest_unnamed_merge()
),

-- A merge queue makes its commits long before it merges them, and then merges several at once.
arrivals as (
    select
        ordered.project,
        greatest(dated_at, merged_at + analysis.merge_lag()) as arrived_at,
        min(commit_order) as commit_order
    from ordered
    left join store.pull_requests as pulls on ordered.project = pulls.project and merged_pr = pr
    group by all
)

from by_commit
union all
from just_after
union all
select unplaced.project, pr, commit_order
from (from unplaced anti join just_after using (project, pr)) as unplaced
asof inner join arrivals on unplaced.project = arrivals.project and merged_at <= arrived_at
