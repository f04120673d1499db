-- One row per change of level, either way, marked when it is a drift's or the whole suite's.
-- kept
select
    moves.* exclude (first_step),
    drifts.position is not null as is_gradual,
    (is_upheaval or points_after >= min_points) and exists (
        select 1
        from suite_steps
        where
            suite_steps.lane_key = moves.lane_key
            -- The smaller a step is beside the noise, the farther off it may have been placed.
            and abs(suite_steps.position - moves.position) <= if(abs(size) < 6 * noise, 6, 3)
    ) as is_suite_wide
from moves
inner join (select series_key, min_points, noise from rules) using (series_key)
left join drifts using (series_key, position)
