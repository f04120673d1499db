-- One row per series and commit of a branch other than main, starting with main's up to the fork.
select
    series.project, series.runner, environment, series.branch, test_id, test_name, family,
    metric, unit, higher_is_better,
    commit_sha, commit_order, position, measured_at, is_inherited,
    value,
    analysis.unscore(analysis.score(value, scale) - host_effect, scale) as adjusted_value,
    median(value) over nearby as rolling_median,
    analysis.unscore(level, scale) as level,
    round(100 * noise, 2) as noise_pct,
    is_assumed as is_noise_assumed,
    analysis.pct(host) as host_pct,
    measurements,
    is_inferred
from (from analysis.series where branch is not null) as series
inner join analysis.points using (series_key, lane_key)
inner join analysis.slots using (lane_key, position)
inner join analysis.noise using (series_key, lane_key)
inner join analysis.segments using (series_key, lane_key)
left join analysis.hosts using (lane_key, position)
where position between first_position and last_position
window nearby as (
    partition by series_key order by position rows between 3 preceding and 3 following
)
