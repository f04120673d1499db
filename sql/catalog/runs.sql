-- One row per run, forgotten ones too. `runner_key` is a branch's runner where the main commit is on
-- that branch, and `position` that runner's commit at or before the main commit.
-- `off_main_reason` says why it, or a pull request's baseline, is not on main's trend line.
-- kept
with placed as (
    select
        run_facts.* exclude (committed_at, commit_title, git_position) replace (
            coalesce(branch_runners.runner_key, run_facts.runner_key) as runner_key
        ),
        run_facts.runner_key as main_runner_key,
        commits.committed_at,
        commits.commit_title,
        if(is_off_main and order_basis != 'git', 'off_main', order_basis) as order_basis,
        commit_order,
        branch_runners.runner_key is not null as is_on_branch
    from run_facts
    left join commits using (project, commit_ref)
    left join branch_runners
        on run_facts.runner_key = main_runner_key and side_branch = branch_runners.branch
),

last_measured as (
    select runner_key, max(position) as last_position from measured_commits group by runner_key
)

select
    placed.* exclude (is_on_branch),
    if(is_on_branch, coalesce(own.position, last_position), main_measured.position) as position,
    commit_runs.run_key is not null as is_on_trend,
    case
        when forgotten_at is not null or (is_on_trend and not is_on_branch) then null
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
asof left join main_measured
    on placed.runner_key = main_measured.runner_key and placed.commit_order >= main_measured.commit_order
left join branch_measured as own
    on placed.runner_key = own.runner_key and placed.commit_ref = own.commit_ref
left join last_measured on placed.runner_key = last_measured.runner_key
left join commit_runs on placed.runner_key = commit_runs.runner_key and placed.run_key = commit_runs.run_key
