-- One row per runner and commit that it measured. `branch` is NULL on main, and `commit_order` on a
-- branch's own commits. `cpu` is the model whose runs make the commit's points.
-- kept
with models as (
    select
        runner_key, position, main_runner_key, commit_ref, branch, is_inherited, cpu,
        min(run_at) as run_at,
        count(cpu) over (partition by runner_key, cpu) as commits
    from commit_runs
    group by runner_key, position, main_runner_key, commit_ref, branch, is_inherited, cpu
),

-- Repeats on different models do not average, so the runner's most usual one speaks for them.
measured as (
    select
        * exclude (cpu, run_at, commits),
        min(run_at) as first_run_at,
        arg_min(cpu, (-commits, cpu)) as cpu
    from models
    group by all
)

select
    measured.runner_key, position, project, runner, branch, is_inherited, cpu, first_run_at,
    commit_ref, commit_sha, place, order_basis, commit_title, committed_at,
    if(branch is null or is_inherited, commit_order, null) as commit_order,
    coalesce(first_run_at, committed_at) as measured_at
from measured
inner join store.runners on main_runner_key = runners.runner_key
inner join commits using (project, commit_ref)
