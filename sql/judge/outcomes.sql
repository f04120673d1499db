-- One row per change that is no part of a drift: how long it lasted, and whether it was undone.
with steps as (
    select
        *,
        sum(size) over series as total,
        sum(size) over (series rows between current row and unbounded following) as latest_size,
        sum(if(is_suite_wide, 0, size)) over series as own_total,
        -- What is left of a drop must be small, or within the uncertainty of its size.
        -size * analysis.clamp(
            analysis.outlier_sigmas() / sigma,
            analysis.recovered_share(),
            analysis.unsure_recovered_share()
        ) as tolerance,
        -- A rise that was itself a recovery does not count: that regression has come back.
        size < 0
        and lag(size, 1, 0) over series > -size - tolerance
        and lag(size, 2, 0) over series > analysis.relapse_share() * size as undoes_rise
    from analysis.changes
    where not is_gradual
    window series as (partition by series_key order by position)
),

-- A drop has recovered once the level is back, or would be but for slower hardware.
recoveries as (
    select series_key, steps.position, min(later.position) as recovered_position
    from steps
    inner join steps as later using (series_key)
    where
        steps.size < 0
        and later.position > steps.position
        and steps.size + greatest(
            later.total - steps.total,
            if(steps.is_suite_wide, null, later.own_total - steps.own_total)
        ) >= -steps.tolerance
    group by series_key, steps.position
),

-- The commits from a change to its recovery, or else to the end of the history.
durations as (
    select series_key, position, recovered_position, sum(points)::integer as lasted
    from steps
    left join recoveries using (series_key, position)
    inner join analysis.segments using (series_key)
    where
        first_position >= position
        and first_position < coalesce(recovered_position, analysis.beyond())
    group by series_key, position, recovered_position
)

select steps.* exclude (total, own_total, tolerance, is_gradual), recovered_position, lasted
from steps
inner join durations using (series_key, position)
