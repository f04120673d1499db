-- One row per slot and run that measured it: as its own commit or, with a `pr`, as its baseline.
-- kept
with measuring as (
    select run_key, lane_key, commit_ref, side_branch, is_off_main, pr, main_cpu as cpu
    from run_facts
    where measures_main_commit
)

select lane_key, position, run_key, pr, cpu
from measuring
inner join main_slots using (lane_key, commit_ref)
where not is_off_main
union all
select slots.lane_key, position, run_key, pr, cpu
from branch_slots as slots
inner join branch_lanes using (lane_key)
inner join measuring
    on main_lane_key = measuring.lane_key and slots.commit_ref = measuring.commit_ref
where if(is_inherited, not is_off_main, side_branch = branch)
