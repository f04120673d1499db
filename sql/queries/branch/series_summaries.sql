-- One row per series that $branch itself has measured, as queries/series_summaries has main's.
select
    series.project,
    series.runner,
    environment,
    test_id,
    short_id,
    test_name,
    metric,
    unit,
    higher_is_better,
    summaries.points,
    analysis.unscore(last_level, scale) as level,
    last.commit_sha as last_sha,
    last.measured_at as last_measured_at,
    last_position as last_commit_order,
    round(
        analysis.change_pct(analysis.unscore(first_level, scale), level, higher_is_better), 2
    ) as total_change_pct,
    false as is_drifting,
    is_muted,
    false as is_stopped,
    round(100 * noise, 2) as noise_pct,
    is_assumed as is_noise_assumed,
    null::varchar as label,
    last_inherited > 0 as starts_from_main,
    analysis.test_matches(test_id, $pattern) as is_match
from analysis.series
inner join analysis.summaries using (series_key, lane_key)
inner join analysis.noise using (series_key, lane_key)
inner join (select lane_key, last_inherited from analysis.branch_lanes) using (lane_key)
inner join analysis.slots as last
    on series.lane_key = last.lane_key and last_position = last.position
where
    series.branch = $branch
    and not is_inherited
    and series.project = coalesce($project, series.project)
    and series.runner = coalesce($runner, series.runner)
order by series.project, test_id, metric, series.runner, environment
