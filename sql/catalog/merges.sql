-- One row per merged pull request that can be placed, and measured commit that first contains it.
-- Where no run measured its commit, git places it or, failing that, the time of its merge.
-- kept
-- needs merge_commits full join store.pull_requests using (project, pr)
with ordered as materialized (from commits where commit_order is not null),

by_commit as (
    select project, merged_pr as pr, commit_order from ordered where merged_pr is not null
    union
    select landed.project, pr, commit_order
    from (from merge_commits inner join store.git_commits using (project, sha)) as landed
    asof inner join ordered on landed.project = ordered.project and position <= git_position
    union
    select project, pr, min(commit_order)
    from merge_commits
    inner join store.fetched_ranges using (project, sha)
    inner join ordered using (project, commit_sha)
    group by project, pr, sha
),

-- A merge queue makes its commits long before it merges them, and then merges several at once.
-- GitHub records the merges a moment apart.
arrivals as (
    select
        ordered.project,
        greatest(dated_at, merged_at + interval 5 seconds) as arrived_at,
        min(commit_order) as next_order
    from ordered
    left join store.pull_requests as pulls on ordered.project = pulls.project and merged_pr = pr
    group by all
),

made as (
    select project, committed_at, max(commit_order) as last_order, count(merged_pr) as claims
    from ordered
    group by project, committed_at
),

-- GitHub learns of a ghstack landing just after its commit was made. What merged into any other
-- branch than main or ghstack's has not reached main.
by_time as (
    select
        pulls.project,
        pr,
        if(
            base_branch is not null and claims = 0
            and merged_at <= committed_at + interval 5 minutes,
            last_order,
            next_order
        ) as commit_order
    from store.pull_requests as pulls
    anti join merge_commits using (project, pr)
    asof left join made on pulls.project = made.project and merged_at >= committed_at
    asof left join arrivals on pulls.project = arrivals.project and merged_at <= arrived_at
    where state = 'merged' and coalesce(base_branch like 'gh/%/base', true)
)

from by_commit
union all
from by_time where commit_order is not null
