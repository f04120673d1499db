-- One row per project, runner and environment, with its heat map as JSON. A cell is a measurement
-- against the best level that its test has reached since the last annotation, so that a regression
-- stays in sight until it is fixed, and an improvement does not colour all that follows it.
with annotations as (
    select distinct project, runner, commit_order as restart_order
    from v1.triage
    where decision = 'annotate' and commit_order is not null
),

compared as (
    select
        trends.project,
        trends.runner,
        environment,
        test_id,
        metric,
        commit_order,
        analysis.change_pct(
            if(higher_is_better, max(level) over so_far, min(level) over so_far),
            value,
            higher_is_better
        ) as change_pct
    from v1.trends
    asof left join annotations
        on trends.project = annotations.project and trends.runner = annotations.runner
        and commit_order >= restart_order
    window so_far as (
        partition by trends.project, trends.runner, environment, test_id, metric, restart_order
        order by commit_order rows unbounded preceding
    )
),

measured_commits as (
    select distinct project, runner, environment, commit_order from compared
),

-- Every test gets a cell at every commit: NULL where it did not run.
test_rows as (
    select
        project,
        runner,
        environment,
        test_id,
        metric,
        list(round(change_pct, 1) order by commit_order) as cells,
        sum(least(round(change_pct, 1), 0)::decimal(18, 1)) as total_loss
    from (select distinct project, runner, environment, test_id, metric from compared)
    inner join measured_commits using (project, runner, environment)
    left join compared using (project, runner, environment, test_id, metric, commit_order)
    group by all
),

ranked as (
    select
        *,
        row_number() over (
            partition by project, runner, environment order by total_loss, test_id, metric
        ) as loss_rank
    from test_rows
),

axes as (
    select project, runner, environment, list_sort(list(commit_order)) as orders
    from measured_commits
    group by all
),

grids as (
    select
        project,
        runner,
        environment,
        list_sort(list(struct_pack(test_id, metric, loss_rank, cells))) as tests
    from ranked
    group by all
)

select project, runner, environment, to_json(struct_pack(orders, tests)) as payload
from axes
inner join grids using (project, runner, environment)
order by project, runner, environment
