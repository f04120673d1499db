-- One row per runner and two of its milestones, with the geometric means between them as JSON: one
-- for each family of several tests, and with a NULL family one for the suite. A mean depends on the
-- commits themselves, so it can be had only for a few: the first, the latest and the latest tags.
with milestones as (
    select project, runner, environment, unnest([min(first_order), max(last_order)]) as commit_order
    from stretches
    group by project, runner, environment
    union
    select project, runner, environment, stand_ins.commit_order
    from stand_ins
    inner join releases using (project, ref)
    where age <= 8
),

sides as (
    select * exclude (first_order, last_order)
    from milestones
    inner join stretches using (project, runner, environment)
    where commit_order between first_order and last_order
),

pairs as materialized (
    select
        earlier.project, earlier.runner, earlier.environment, earlier.family, earlier.metric,
        earlier.commit_order as before_order,
        later.commit_order as after_order,
        earlier.side as old,
        later.side as new
    from sides as earlier
    inner join sides as later using (series_key)
    where earlier.commit_order < later.commit_order
),

means as (
    select
        project, runner, environment, before_order, after_order, family, metric,
        unnest(analysis.mean_change(terms))
    from analysis.compare_levels('pairs')
    group by project, runner, environment, before_order, after_order, metric, rollup (family)
)

select
    project,
    runner,
    environment,
    before_order,
    after_order,
    to_json(list_sort(list(
        struct_pack(change_pct, family, metric, tests, low_pct, high_pct, verdict)
    ))) as payload
from means
where tests > 1
group by project, runner, environment, before_order, after_order
order by all
