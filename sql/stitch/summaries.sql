-- One row per series that has points: its ends, and its drift. A drift is one slope, over the
-- latest points since the last sudden change.
-- kept
with whole as (
    select
        series_key,
        runner_key,
        sum(points)::integer as points,
        min(first_position) as first_position,
        max(last_position) as last_position,
        arg_min(level, first_position) as first_level,
        arg_max(level, first_position) as last_level,
        arg_max(points, first_position) as last_level_points
    from segments
    where series_key > 0
    group by series_key, runner_key
),

stepped as (
    select
        series_key,
        sum(level_after - level_before) filter (is_gradual) as stepped_drift,
        max(position) filter (not is_gradual) as last_change
    from changes
    group by series_key
),

slopes as (
    select
        series_key,
        regr_slope(score, position) * (max(position) - min(position)) as rise,
        regr_r2(score, position) as fit
    from (
        select series_key, position, analysis.score(value, scale) - cpu_effect as score
        from analysis.points
        inner join (select series_key, last_position from whole) using (series_key)
        inner join (select series_key, scale from noise) using (series_key)
        left join stepped using (series_key)
        where position >= greatest(last_position - analysis.period() + 1, last_change)
    )
    group by series_key
    -- Runs are not independent, so the slope must be twice as sure as usual.
    having
        count(*) >= analysis.dozen()
        and fit * (count(*) - 2) > (1 - fit) * (2 * analysis.outlier_sigmas()) ** 2
),

alarms as (
    select series_key, count(*) as false_alarms from analysis.noisy_dips group by series_key
)

select
    whole.*,
    coalesce(abs(rise) >= min_size, false) as is_drifting,
    coalesce(if(is_drifting and (stepped_drift / rise > 1) is not true, rise, stepped_drift), 0)
        as drift,
    coalesce(false_alarms, 0) as false_alarms
from whole
inner join (select series_key, min_size from noise) using (series_key)
left join stepped using (series_key)
left join slopes using (series_key)
left join alarms using (series_key)
