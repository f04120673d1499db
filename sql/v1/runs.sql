-- One row per run: one execution of a suite on one runner, for main or for a pull request.
select
    run_id,
    project,
    runner,
    environment,
    pr,
    commit_sha,
    base_sha,
    run_at,
    committed_at,
    commit_title,
    commit_order,
    order_basis,
    same_host,
    result_count,
    source,
    branch,
    is_dirty,
    coalesce(metadata, map {}) as metadata,
    is_on_trend and side_branch is null as is_on_trend
from analysis.runs
where forgotten_at is null
