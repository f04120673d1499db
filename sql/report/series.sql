-- One row per series, including those that only pull requests have measured.
with measured as (
    select project, runner, environment, test_id, metric, unit, higher_is_better
    from v1.trend_summary
    union
    select project, runner, environment, test_id, metric, unit, higher_is_better
    from v1.results
    where pr is not null or commit_order is null
),

alerts as (
    select
        project,
        runner,
        environment,
        test_id,
        metric,
        arg_min(regressions.verdict, regressions.change_pct) as open_verdict
    from v1.regressions
    inner join v1.incidents using (project, incident_id)
    where incidents.status = 'open' and regressions.verdict != 'recovered' and not is_muted
    group by all
)

select distinct on (project, test_id, metric, runner, environment)
    project,
    test_id,
    metric,
    runner,
    environment,
    measured.unit,
    measured.higher_is_better,
    coalesce(summary.points, 0) as points,
    summary.level,
    summary.total_change_pct,
    summary.drift_pct,
    summary.is_drifting,
    summary.is_muted,
    noise.noise_pct,
    coalesce(noise.label, 'unknown') as label,
    noise.detectable_pct,
    coalesce(noise.false_alarms, 0) as false_alarms,
    alerts.open_verdict
from measured
left join v1.trend_summary as summary using (project, runner, environment, test_id, metric)
left join v1.test_noise as noise using (project, runner, environment, test_id, metric)
left join alerts using (project, runner, environment, test_id, metric)
order by project, test_id, metric, runner, environment, measured.unit
