-- One row per lane of a branch other than main. It starts with the slots `first_inherited` to
-- `last_inherited` of the same runner's lane of main, which are those up to the fork.
-- kept
with measured as (
    select
        lane_key as main_lane_key,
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

-- CI that measures every push leaves hundreds of branches behind, each with a commit or two.
alive as (
    from measured
    qualify
        commits >= 3
        or row_number() over (partition by main_lane_key order by latest_at desc, branch) <= 10
)

select
    (
        (select max(lane_key) from store.lanes) + row_number() over (order by first_run_key)
    )::integer as lane_key,
    main_lane_key,
    project,
    runner,
    environment,
    branch,
    -- Enough to learn each test's noise and level, without analysing all of main for each branch.
    greatest(coalesce(fork.position, 0) - 100, 0) + 1 as first_inherited,
    coalesce(fork.position, 0) as last_inherited
from alive
asof left join (from main_slots where git_position is not null) as fork
    on main_lane_key = fork.lane_key and fork_position >= git_position
