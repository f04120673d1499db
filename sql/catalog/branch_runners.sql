-- One row per runner of a branch other than main. It starts with the commits `first_inherited` to
-- `last_inherited` of the same runner's runner of main, which are those up to the fork.
-- kept
with measured as (
    select
        runner_key as main_runner_key,
        project,
        runner,
        environment,
        side_branch as branch,
        count(distinct commit_ref) as commits,
        max(dated_at) as latest_at,
        min(fork_position) as fork_position,
        min(run_key) as first_run_key
    from run_facts
    inner join commits using (project, commit_ref)
    where side_branch is not null and pr is null and measures_main_commit and dated_at is not null
    group by all
),

alive as (
    from measured
    qualify
        commits >= analysis.least_branch_commits()
        or row_number() over (partition by main_runner_key order by latest_at desc, branch)
        <= analysis.latest_branches()
)

select
    (
        (select max(runner_key) from store.runners) + row_number() over (order by first_run_key)
    )::integer as runner_key,
    main_runner_key,
    project,
    runner,
    environment,
    branch,
    greatest(coalesce(fork.position, 0) - analysis.inherited_commits(), 0) + 1 as first_inherited,
    coalesce(fork.position, 0) as last_inherited
from alive
asof left join (from main_measured where git_position is not null) as fork
    on main_runner_key = fork.runner_key and fork_position >= git_position
