-- One row per series and commit, of main or a branch, with its level.
-- view
select
    series.project, series.runner, environment, series.branch, test_id, test_name, family,
    metric, unit, higher_is_better, statistic,
    commit_sha, commit_order, points.position, measured_at, committed_at, is_inherited,
    value,
    analysis.unscore(analysis.score(value, scale) - cpu_effect - host_effect, scale)
        as adjusted_value,
    -- Naming the series' columns here lets a filter on them apply before the window.
    median(value) over (
        partition by series.project, series.runner, environment, series.branch, test_id, metric,
            points.series_key
        order by points.position
        rows between 3 preceding and 3 following
    ) as rolling_median,
    analysis.unscore(level, scale) as level,
    round(100 * spread, 2) as noise_pct,
    is_assumed as is_noise_assumed,
    analysis.pct(host) as host_pct,
    measurements,
    is_inferred
from analysis.points
inner join analysis.series using (series_key, runner_key)
inner join analysis.noise using (series_key, runner_key)
inner join analysis.measured_commits using (runner_key, position)
left join analysis.hosts using (runner_key, position)
inner join analysis.segments
    on
        points.series_key = segments.series_key
        and points.position between first_position and last_position
