-- One row per runner and commit that it measured. `branch` is NULL on main's runners, and
-- `commit_order` on a branch's own commits. `cpu` is the model whose runs make the commit's points.
-- kept
with models as (
    select runner_key, position, cpu, count(*) over (partition by runner_key, cpu) as measured_commits
    from (select distinct runner_key, position, cpu from commit_runs where cpu is not null)
),

-- Repeats on different models do not average, so the runner's most usual one speaks for them.
cpus as (
    select runner_key, position, first(cpu order by measured_commits desc, cpu) as cpu
    from models
    group by runner_key, position
),

runners_of_commits as (
    select runner_key, project, runner, null as branch from store.runners
    union all
    select runner_key, project, runner, branch from branch_runners
)

select
    runner_key,
    position,
    project,
    runner,
    commit_ref,
    commit_sha,
    measured_commits.commit_order,
    measured_commits.order_basis,
    commit_title,
    measured_at,
    committed_at,
    branch,
    coalesce(is_inherited, false) as is_inherited,
    cpu
from (from main_measured union all by name from branch_measured) as measured_commits
inner join runners_of_commits using (runner_key)
inner join commits using (project, commit_ref)
left join cpus using (runner_key, position)
