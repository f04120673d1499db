-- One row per move, marked when it is a drift's or the whole suite's.
select
    moves.*,
    is_slide or drifts.position is not null as is_gradual,
    (is_upheaval or points_after >= analysis.shortest_level()) and exists (
        select 1
        from suite_steps
        where
            suite_steps.window_key = moves.window_key
            and abs(suite_steps.position - moves.position) <= least(
                analysis.exact_step_sigmas() * noise / abs(size), 2 * analysis.misplaced_commits()
            )
    ) as is_suite_wide
from moves
left join drifts using (track, position)
