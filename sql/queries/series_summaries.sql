-- One row per series of $branch, or of main, with whether it matches $pattern.
select
    standings.* exclude (series_key, runner_key),
    stopped_series.series_key is not null as is_stopped,
    analysis.test_matches(test_id, $pattern) as is_match
from analysis.standings
left join analysis.stopped_series using (series_key)
where
    branch is not distinct from $branch and not is_only_inherited
    and project = coalesce($project, project) and runner = coalesce($runner, runner)
order by project, test_id, metric, runner, environment
