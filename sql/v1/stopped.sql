-- One row per runner or series that has stopped reporting, the latest first. A runner's row stands
-- for all of its series.
with ended as (
    select
        project,
        runner,
        environment,
        case when not is_runner_stopped then test_id end as test_id,
        case when not is_runner_stopped then metric end as metric,
        last_sha,
        last_order,
        last_measured_at,
        missed_commits,
        is_muted
    from analysis.stopped_series
    inner join analysis.standings using (series_key)
)

select
    project,
    runner,
    environment,
    test_id,
    metric,
    arg_max_null(last_sha, last_order) as last_sha,
    arg_max_null(last_measured_at, last_order) as last_measured_at,
    min(missed_commits) as missed_commits,
    bool_and(is_muted) as is_muted,
    bool_or(
        missed_commits <= analysis.recent_commits()
        or date_diff('day', last_measured_at, latest_at) <= analysis.half_interest_days()
    ) is true as is_recent
from ended
inner join (
    select project, max(measured_at) as latest_at
    from analysis.measured_commits
    where branch is null
    group by project
) using (project)
group by project, runner, environment, test_id, metric
order by project, max(last_order) desc, runner, environment, test_id, metric
