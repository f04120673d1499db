-- One row per runner or test that has stopped reporting and is not muted, the latest first.
select
    project,
    runner,
    environment,
    short_id,
    -- A test that still reports some metric is named with those that it lost.
    case
        when count(stopped.metric) < any_value(metrics) and test_id is not null
            then analysis.listed(list(stopped.metric order by stopped.metric))
    end as lost_metrics,
    arg_min_null(last_sha, missed_commits) as last_sha,
    max(last_measured_at) as last_measured_at,
    min(missed_commits) as missed_commits,
    bool_or(is_recent) as is_recent
from v1.stopped
left join (
    select project, runner, environment, test_id, short_id, count(distinct metric) as metrics
    from analysis.series
    group by all
) using (project, runner, environment, test_id)
where not is_muted and project = coalesce($project, project) and runner = coalesce($runner, runner)
group by project, runner, environment, test_id, short_id
order by
    last_measured_at desc, test_id is not null, missed_commits,
    project, runner, environment, test_id
