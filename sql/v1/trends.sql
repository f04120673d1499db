-- One row per series and main commit: the trend line. Pull requests' own values are no part of it.
select
    series.project,
    series.runner,
    environment,
    test_id,
    metric,
    unit,
    higher_is_better,
    commit_sha,
    commit_order,
    points.position,
    measured_at,
    value,
    analysis.unscore(analysis.score(value, scale) - host_effect, scale) as adjusted_value,
    -- Naming the series' columns here lets a filter on them apply before the window.
    median(value) over (
        partition by series.project, series.runner, environment, test_id, metric, points.series_key
        order by points.position
        rows between 3 preceding and 3 following
    ) as rolling_median,
    analysis.unscore(level, scale) as level,
    round(100 * noise, 2) as noise_pct,
    analysis.pct(host) as host_pct,
    measurements,
    is_inferred,
    is_assumed as is_noise_assumed,
    test_name,
    family
from analysis.points
inner join analysis.series using (series_key, lane_key)
inner join analysis.noise using (series_key, lane_key)
inner join analysis.slots using (lane_key, position)
left join analysis.hosts using (lane_key, position)
inner join analysis.segments
    on
        points.series_key = segments.series_key
        and points.position between first_position and last_position
where series.branch is null
