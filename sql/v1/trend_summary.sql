-- One row per series with a trend line: where it stands, and how it got there.
with slopes as (
    select
        series_key,
        regr_slope(score, position) as slope,
        sqrt(
            greatest(regr_syy(score, position) / regr_sxx(score, position) - slope ** 2, 0)
            / nullif(greatest(count(*) - 2, 0), 0)
        ) as slope_error
    from (
        select
            series_key, position, analysis.score(value, scale) - cpu_effect - host_effect as score
        from analysis.points
        inner join analysis.noise using (series_key)
    )
    group by series_key
    having count(*) > 1
)

select
    project, runner, environment, test_id, test_name, metric, unit, higher_is_better, points,
    first_sha, last_sha, last_measured_at, level, total_change_pct,
    round(100 * slope, 4) + 0 as slope_pct,
    round(100 * slope_error, 4) as slope_error_pct,
    drift_pct, is_drifting, is_muted, statistic
from analysis.standings
left join slopes using (series_key)
where branch is null
