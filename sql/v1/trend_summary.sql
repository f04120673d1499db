-- One row per series with a trend line: where it stands, and how it got there.
select
    project,
    runner,
    environment,
    test_id,
    test_name,
    metric,
    unit,
    higher_is_better,
    summaries.points,
    first_sha,
    last_sha,
    last_measured_at,
    analysis.unscore(last_level, scale) as level,
    round(
        analysis.change_pct(analysis.unscore(first_level, scale), level, higher_is_better), 2
    ) as total_change_pct,
    round(100 * slope, 4) + 0 as slope_pct,
    round(100 * slope_error, 4) as slope_error_pct,
    analysis.pct(drift) as drift_pct,
    is_drifting,
    is_muted
from analysis.summaries
inner join analysis.series using (series_key, lane_key)
inner join analysis.noise using (series_key, lane_key)
inner join analysis.spans using (series_key)
where branch is null
