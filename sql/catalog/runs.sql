-- One row per run, forgotten ones too. `lane_key` is a branch's lane where the main commit is on
-- that branch, and `position` that lane's slot at or before the main commit.
-- `off_main_reason` says why it, or a pull request's baseline, is not on main's trend line.
-- kept
with placed as (
    select
        run_facts.* exclude (committed_at, commit_title, git_position) replace (
            coalesce(branch_lanes.lane_key, run_facts.lane_key) as lane_key
        ),
        run_facts.lane_key as main_lane_key,
        commits.committed_at,
        commits.commit_title,
        if(is_off_main and order_basis != 'git', 'off_main', order_basis) as order_basis,
        commit_order,
        branch_lanes.lane_key is not null as is_on_branch_lane
    from run_facts
    left join commits using (project, commit_ref)
    left join branch_lanes
        on run_facts.lane_key = main_lane_key and side_branch = branch_lanes.branch
),

lane_ends as (
    select lane_key, max(position) as last_position from slots group by lane_key
)

select
    placed.* exclude (is_on_branch_lane),
    if(is_on_branch_lane, coalesce(own.position, last_position), main_slots.position) as position,
    slot_runs.run_key is not null as is_on_trend,
    case
        when forgotten_at is not null or (is_on_trend and not is_on_branch_lane) then null
        when placed.pr is not null then case
            when is_baseline_copy then 'copied_baseline'
            when baseline_count = 0 or is_on_trend then null
            when is_uncommitted then 'dirty_baseline'
            when placed.order_basis = 'off_main' or is_off_main then 'base_off_main'
        end
        when is_uncommitted then 'dirty'
        when is_on_trend then 'branch'
        when placed.order_basis = 'unknown' then 'undated'
        when side_branch is not null then 'short_branch'
        else 'not_on_main'
    end as off_main_reason
from placed
asof left join main_slots
    on placed.lane_key = main_slots.lane_key and placed.commit_order >= main_slots.commit_order
left join branch_slots as own
    on placed.lane_key = own.lane_key and placed.commit_ref = own.commit_ref
left join lane_ends on placed.lane_key = lane_ends.lane_key
left join slot_runs on placed.lane_key = slot_runs.lane_key and placed.run_key = slot_runs.run_key
