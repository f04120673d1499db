-- One row per runner, commit and run that measured it: as its own commit or, with a `pr`, as its
-- baseline. A runner numbers its own commits, so that data for one leaves the analysis of the
-- others valid.
-- kept
with measuring as materialized (
    select
        run_key, runner_key as main_runner_key, commit_ref, place, pr, main_cpu as cpu,
        run_at, revision, result_count, side_branch, dated_at, commits.git_position,
        not is_off_main and commit_order is not null as is_on_main
    from run_facts
    inner join commits using (project, commit_ref)
    where measures_main_commit
),

-- A branch starts with enough of main's commits to learn each test's noise and level.
of_branches as (
    select measuring.*, runner_key, branch, is_on_main as is_inherited
    from measuring
    inner join branch_runners using (main_runner_key)
    where if(
        is_on_main,
        git_position <= fork_position,
        -- A pull request's base can be a commit of main, which is not the branch's own.
        side_branch = branch and dated_at is not null and git_position is null
    )
    qualify not is_on_main
        or dense_rank() over (partition by runner_key, is_on_main order by place desc) <= 100
),

of_all as (
    select *, main_runner_key as runner_key, null as branch, false as is_inherited
    from measuring
    where is_on_main
    union all
    from of_branches
)

select
    runner_key,
    dense_rank() over (partition by runner_key order by not is_inherited, place)::integer
        as position,
    run_key, pr, cpu, run_at, revision, result_count,
    main_runner_key, commit_ref, branch, is_inherited
from of_all
