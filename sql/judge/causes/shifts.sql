-- One row per change that wants a cause, with the `moves` of its series: an incident or, under a
-- negative id, the tests that got faster at one commit.
-- kept
with moves as (
    select * exclude (is_over, is_counted) from members where is_counted
    union all by name
    select
        *,
        -dense_rank() over (order by project, commit_order, is_suite_wide)::integer as incident_id,
        -- Where runners or tests skipped commits, the narrowest range holds for them all.
        row_number() over (
            partition by project, commit_order, is_suite_wide
            order by previous_order desc, series_key
        ) = 1 as is_anchor
    from findings
    where size > 0 and is_confirmed and not is_muted and branch is null
),

totals as (
    select
        incident_id,
        list({
            series_key: series_key, runner_key: runner_key, test_id: test_id, position: position,
            previous_position: previous_position, step_position: step_position,
            way: sign(level_after - level_before), midpoint: level_before / 2 + level_after / 2
        }) as moves,
        list(distinct test_id) as test_ids,
        max(abs(ln(greatest(1 + change_pct / 100, 1e-9)))) as largest_size
    from moves
    group by incident_id
)

select
    totals.*, project, previous_order, commit_order, previous_sha, commit_sha, is_suite_wide,
    is_order_guessed
from totals
inner join (from moves where is_anchor) using (incident_id)
