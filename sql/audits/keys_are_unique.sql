-- An audit returns the rows that break a rule, so a sound warehouse gives none.
-- The tables have no constraints, so their keys are checked here.
with keys as (
    select 'store.runners' as table_name, [project, runner, environment] as key from store.runners
    union all
    select 'store.runs', [run_key::varchar] from store.runs
    union all
    select 'store.tests', [test_key::varchar] from store.tests
    union all
    select 'store.measurements', [run_key::varchar, test_key::varchar] from store.measurements
    union all
    select 'store.pull_requests', [project, pr::varchar] from store.pull_requests
    union all
    select 'v1.runs', [run_id] from v1.runs
    union all
    select 'v1.incidents', [incident_id::varchar] from v1.incidents
    union all
    select 'v1.trends', [project, runner, environment, test_id, metric, unit, position::varchar]
    from v1.trends
)

select table_name, key from keys group by all having count(*) > 1
