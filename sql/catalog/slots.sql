-- One row per lane and commit that it measured. `branch` is NULL on main's lanes, and
-- `commit_order` on a branch's own commits. `cpu` is the model whose runs make the slot's points.
-- kept
with models as (
    select lane_key, position, cpu, count(*) over (partition by lane_key, cpu) as slots
    from (select distinct lane_key, position, cpu from slot_runs where cpu is not null)
),

-- Repeats on different models do not average, so the lane's most usual one speaks for them.
cpus as (
    select lane_key, position, first(cpu order by slots desc, cpu) as cpu
    from models
    group by lane_key, position
),

lanes_of_slots as (
    select lane_key, project, runner, null as branch from store.lanes
    union all
    select lane_key, project, runner, branch from branch_lanes
)

select
    lane_key,
    position,
    project,
    runner,
    commit_ref,
    commit_sha,
    slots.commit_order,
    slots.order_basis,
    commit_title,
    measured_at,
    committed_at,
    branch,
    coalesce(is_inherited, false) as is_inherited,
    cpu
from (from main_slots union all by name from branch_slots) as slots
inner join lanes_of_slots using (lane_key)
inner join commits using (project, commit_ref)
left join cpus using (lane_key, position)
