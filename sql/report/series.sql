-- One row per series, including those that only pull requests have measured. A figure that was
-- assumed for want of history is NULL.
with measured as (
    select project, runner, environment, test_id, metric, unit, higher_is_better
    from v1.trend_summary
    union
    select project, runner, environment, test_id, metric, unit, higher_is_better
    from v1.results
    where pr is not null or commit_order is null
),

names as (
    select distinct test_id, family, test_name from analysis.tests
),

alerts as (
    select
        project,
        runner,
        environment,
        test_id,
        metric,
        arg_min(
            if(status = 'open', regressions.verdict, status), (status != 'open', change_pct, status)
        ) as alert
    from v1.regressions
    inner join v1.incidents using (project, incident_id)
    where status in ('open', 'acknowledged') and not is_recovered and not is_muted
    group by all
)

select distinct on (project, test_id, metric, runner, environment)
    project,
    test_id,
    metric,
    runner,
    environment,
    analysis.short_id(test_id) as name,
    nullif(rtrim(analysis.id_path(test_id), ':'), '') as path,
    names.family,
    names.test_name,
    measured.unit,
    noise.statistic,
    measured.higher_is_better,
    coalesce(summary.points, 0) as points,
    summary.level,
    case
        when summary.total_change_pct != 0 or not noise.is_noise_assumed
            then summary.total_change_pct
    end as total_change_pct,
    summary.drift_pct,
    summary.is_drifting,
    summary.is_muted,
    case when not noise.is_noise_assumed then noise.noise_pct end as noise_pct,
    coalesce(noise.label, 'unknown') as label,
    coalesce(noise.false_alarms, 0) as false_alarms,
    alerts.alert
from measured
inner join names using (test_id)
left join v1.trend_summary as summary using (project, runner, environment, test_id, metric)
left join v1.test_noise as noise using (project, runner, environment, test_id, metric)
left join alerts using (project, runner, environment, test_id, metric)
order by project, test_id, metric, runner, environment, measured.unit
