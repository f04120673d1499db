-- One row per slot of a branch's lane: main's up to the fork, and then the branch's own commits.
with measured as (
    select lanes.lane_key, lanes.project, commit_ref, min(run_at) as first_run_at
    from run_facts
    inner join branch_lanes as lanes
        on run_facts.lane_key = main_lane_key and side_branch = lanes.branch
    where measures_main_commit
    group by all
),

-- As on main, time may not run backwards along git's history. A pull request's base can be a
-- commit of main, which is no slot of the branch's own.
own as (
    select
        lane_key,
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
            max(dated_at) over (partition by lane_key, depth is null order by depth)
        ) as sorted_at,
        coalesce(first_run_at, committed_at) as measured_at
    from measured
    inner join commits using (project, commit_ref)
    where dated_at is not null and git_position is null
),

inherited as (
    select lanes.lane_key, position as main_position, slots.* exclude (lane_key, position)
    from branch_lanes as lanes
    inner join main_slots as slots on main_lane_key = slots.lane_key
    where position between first_inherited and last_inherited
)

select
    lane_key,
    (row_number() over (
        partition by lane_key
        order by main_position nulls last, sorted_at, depth, first_run_at, commit_ref
    ))::integer as position,
    commit_ref,
    commit_order,
    order_basis,
    measured_at,
    main_position is not null as is_inherited
from (from inherited union all by name from own)
