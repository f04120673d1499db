-- One row per run, forgotten ones too. `position` is the lane's slot at or before its main commit.
-- kept
with placed as (
    select
        run_facts.* exclude (committed_at, commit_title, git_position),
        commits.committed_at,
        commits.commit_title,
        if(is_off_main and order_basis != 'git', 'off_main', order_basis) as order_basis,
        commit_order
    from run_facts
    left join commits using (project, commit_ref)
)

select
    placed.*,
    slots.position,
    forgotten_at is null
    and not is_off_main
    and placed.commit_ref is not distinct from slots.commit_ref as is_on_trend
from placed
asof left join slots
    on placed.lane_key = slots.lane_key and placed.commit_order >= slots.commit_order
