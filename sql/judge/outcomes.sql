-- One row per change that is told: how long it lasted, whether it was undone and, if it is a drop,
-- its verdict.
-- needs analysis.changes
with steps as (
    select
        *,
        sum(size) over series as total,
        sum(if(is_suite_wide, 0, size)) over series as own_total,
        -- What is left of a drop must be small, or within the uncertainty of its size.
        -size * analysis.clamp(
            analysis.outlier_sigmas() / sigma, analysis.recovered_share(),
            2 * analysis.recovered_share()
        ) as tolerance,
        -- A rise that was itself a recovery does not count: that regression has come back.
        size < 0
        and lag(size, 1, 0) over series > -size - tolerance
        and lag(size, 2, 0) over series > size / 2 as undoes_rise,
        sum(points_after) over series - points_after as points_until,
        sum(points_after) over (partition by series_key) - points_until as points_since
    from analysis.changes
    window series as (partition by series_key order by position)
),

sudden as (from steps where not (is_gradual or is_annotated)),

-- A drop has recovered once the level is back, or would be but for slower hardware.
recoveries as (
    select
        series_key, sudden.position,
        min(later.position) as recovered_position,
        min(later.points_until - sudden.points_until) as points_between
    from sudden
    inner join sudden as later using (series_key)
    where
        sudden.size < 0
        and later.position > sudden.position
        and sudden.size + greatest(
            later.total - sudden.total,
            if(sudden.is_suite_wide, null, later.own_total - sudden.own_total)
        ) >= -sudden.tolerance
    group by series_key, sudden.position
),

told as (
    select
        sudden.* exclude (total, own_total, tolerance, undoes_rise, points_until, points_since),
        recovered_position,
        coalesce(points_between, points_since)::integer as lasted,
        lasted >= confirm_runs as is_confirmed,
        undoes_rise and points_before < 2 * confirm_runs as ends_brief_rise
    from sudden
    inner join (select series_key, confirm_runs from analysis.judged_series) using (series_key)
    left join recoveries using (series_key, position)
    where is_shown
)

-- A mean is noisy and follows the host's load, so it speaks only of a lasting change of its own
-- that the steadier statistic lacks.
select
    * exclude (is_shown, is_gradual, is_annotated) replace (abs(series_key) as series_key),
    series_key < 0 as is_of_mean
from told
where series_key > 0 or is_confirmed and not is_suite_wide and not exists (
    select 1
    from analysis.changes as steadier
    where
        steadier.series_key = -told.series_key
        and abs(steadier.position - told.position) <= 2 * analysis.misplaced_commits()
)
