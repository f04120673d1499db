-- One row per series, with its summary, its noise and whether it matches $pattern.
select
    project,
    runner,
    environment,
    test_id,
    short_id,
    summary.test_name,
    metric,
    summary.unit,
    summary.higher_is_better,
    summary.points,
    summary.level,
    summary.last_sha,
    summary.last_measured_at,
    last_commits.commit_order as last_commit_order,
    summary.total_change_pct,
    summary.drift_pct,
    summary.is_drifting,
    summary.is_muted,
    is_stopped,
    noise.noise_pct,
    noise.is_noise_assumed,
    noise.label,
    noise.false_alarms,
    analysis.test_matches(test_id, $pattern) as is_match
from v1.trend_summary as summary
inner join v1.test_noise as noise using (project, runner, environment, test_id, metric)
inner join (
    select
        project, runner, environment, test_id, metric, short_id,
        bool_and(missed_commits is not null) as is_stopped
    from analysis.series
    left join analysis.stopped_series using (series_key)
    where branch is null
    group by all
) using (project, runner, environment, test_id, metric)
left join (select project, commit_sha as last_sha, commit_order from v1.commits) as last_commits
    using (project, last_sha)
where project = coalesce($project, project) and runner = coalesce($runner, runner)
order by project, test_id, metric, runner, environment
