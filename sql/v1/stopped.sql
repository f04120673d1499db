-- One row per runner or series that has stopped reporting, the latest first. A runner's row stands
-- for all of its series.
with projects as (
    select project, max(measured_at) as latest_at
    from analysis.measured_commits
    where branch is null
    group by project
)

select
    project,
    runner,
    environment,
    case when not is_runner_stopped then test_id end as test_id,
    case when not is_runner_stopped then metric end as metric,
    arg_max_null(last_sha, last_order) as last_sha,
    arg_max_null(last_measured_at, last_order) as last_measured_at,
    min(missed_commits) as missed_commits,
    bool_and(is_muted) as is_muted,
    -- Where runs are rare or undated, the commits say what is still news.
    bool_or(date_diff('day', last_measured_at, latest_at) <= 90 or missed_commits <= 30) is true
        as is_recent
from analysis.stopped_series
inner join analysis.standings using (series_key)
inner join projects using (project)
group by 1, 2, 3, 4, 5
order by project, max(last_order) desc, runner, environment, test_id, metric
