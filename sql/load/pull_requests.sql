-- One row per pull request, stored or `incoming`. Each field comes from the latest account that
-- has it, and an undated account, such as a saved page, counts as the oldest.
with accounts as (
    select *, (coalesce(updated_at, '-infinity'), title) as recency
    from (from store.pull_requests union all by name from incoming)
)

select
    project,
    pr,
    arg_max(title, recency) as title,
    arg_max(state, recency) as state,
    arg_max(merged_at, recency) as merged_at,
    arg_max(merge_sha, recency) as merge_sha,
    -- NULL stands for the default branch, so a later NULL replaces an earlier name.
    arg_max_null(base_branch, (state is not null, recency)) as base_branch,
    max(updated_at) as updated_at,
    arg_max(base_sha, recency) as base_sha,
    -- One that was ever higher up may have tables from that time.
    bool_and(is_stack_bottom) as is_stack_bottom
from accounts
group by project, pr
