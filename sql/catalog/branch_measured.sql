-- One row per commit of a branch's runner: main's up to the fork, and then the branch's own commits.
with measured as (
    select runners.runner_key, runners.project, commit_ref, min(run_at) as first_run_at
    from run_facts
    inner join branch_runners as runners
        on run_facts.runner_key = main_runner_key and side_branch = runners.branch
    where measures_main_commit
    group by all
),

-- As on main, time may not run backwards along git's history. A pull request's base can be a
-- commit of main, which is no commit of the branch's own.
own as (
    select
        runner_key,
        commit_ref,
        depth,
        first_run_at,
        case
            when depth is not null then 'git'
            when dated_at = committed_at then 'commit_time'
            else 'run_time'
        end as order_basis,
        if(
            depth is null,
            dated_at,
            max(dated_at) over (partition by runner_key, depth is null order by depth)
        ) as sorted_at,
        coalesce(first_run_at, committed_at) as measured_at
    from measured
    inner join commits using (project, commit_ref)
    where dated_at is not null and git_position is null
),

inherited as (
    select runners.runner_key, position as main_position, measured_commits.* exclude (runner_key, position)
    from branch_runners as runners
    inner join main_measured as measured_commits on main_runner_key = measured_commits.runner_key
    where position between first_inherited and last_inherited
)

select
    runner_key,
    (row_number() over (
        partition by runner_key
        order by main_position nulls last, sorted_at, depth, first_run_at, commit_ref
    ))::integer as position,
    commit_ref,
    commit_order,
    order_basis,
    measured_at,
    main_position is not null as is_inherited
from (from inherited union all by name from own)
