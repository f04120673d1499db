-- One row per test and metric, with what its chart on each runner draws, as JSON.
with points as (
    select
        project,
        test_id,
        metric,
        runner,
        environment,
        -- Bare lists keep the bulk of the report small.
        list_sort(list([commit_order, analysis.six_digits(value), adjusted_value, level])) as points
    from v1.trends
    group by all
),

-- A confirmed slowdown is in both views, and only regressions has its verdict.
steps as (
    select
        regressions.*,
        case
            when regressions.is_recovered then null
            when regressions.is_muted then 'muted'
            when status = 'acknowledged' then status
        end as settled_as
    from v1.regressions
    left join v1.incidents using (incident_id)
    where regressions.verdict != 'noisy'
    union all by name
    select
        *,
        if(is_suite_wide, 'suite_wide', 'improved') as verdict,
        format(
            '{:.0f}% better{}; from {} commits before it and {} after',
            change_pct, if(is_suite_wide, ' as most of the suite moved', ''), points_before,
            points_after
        ) as reason
    from v1.change_points
    where change_pct > 0
),

changes as (
    select
        project,
        test_id,
        metric,
        runner,
        environment,
        list_sort(list(struct_pack(
            "order" := commit_order, commit_sha, previous_sha, change_pct,
            rise_pct := rise_pct(level_before, level_after, higher_is_better),
            level_before, level_after, verdict, reason, incident_id, settled_as
        ))) as changes
    from steps
    group by all
),

pulls as (
    select
        project,
        test_id,
        metric,
        runner,
        environment,
        list_sort(list(struct_pack(
            "order" := commit_order, pr, value := analysis.six_digits(value),
            baseline_value := analysis.six_digits(baseline_value),
            change_pct := round(change_pct, 2), verdict, incident_id
        ))) as pulls
    from v1.pr_verdicts
    where value is not null and commit_order is not null
    group by all
),

charts as (
    select project, test_id, metric, runner, environment, points, changes, pulls
    from points
    full join changes using (project, test_id, metric, runner, environment)
    full join pulls using (project, test_id, metric, runner, environment)
)

select
    project,
    test_id,
    metric,
    to_json(list_sort(list(struct_pack(runner, environment, points, changes, pulls)))) as payload
from charts
group by project, test_id, metric
order by project, test_id, metric
