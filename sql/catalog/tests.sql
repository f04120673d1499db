-- One row per stored test, with the series that it belongs to. What one source says of a test's
-- parameters holds for the others too.
-- kept
with stored as materialized (
    from store.tests
    inner join store.runners using (runner_key)
    inner join test_ids using (project, test_id)
),

keys as (
    select min(test_key) as series_key, unnest(list(test_key)) as test_key
    from stored
    group by runner_key, series_id, metric, unit, higher_is_better
),

ids as materialized (
    select
        project,
        series_id,
        min(param_values) as stated_values,
        min(named_params) as stated_names,
        analysis.short_id(series_id) as pathless,
        analysis.function_name(pathless) as function
    from stored
    group by project, series_id
)

select
    test_key, series_key, runner_key, project, runner, environment,
    metric, unit, original_unit, higher_is_better,
    series_id as test_id,
    -- People are shown an id without its path, unless only the path tells it from another.
    if(namesakes = 1, pathless, series_id) as short_id,
    case
        when function != pathless or stated_values is null then function
        else analysis.command_name(pathless, stated_values)
    end as test_name,
    series_id[:length(series_id) - length(pathless)] || test_name as family,
    analysis.bracketed(series_id) as params,
    coalesce(stored.param_values, stated_values, parameters.param_values) as param_values,
    from_json(coalesce(named_params, stated_names), '"map(varchar, varchar)"') as named_params
from stored
inner join keys using (test_key)
inner join ids using (project, series_id)
inner join (select project, pathless, count(*) as namesakes from ids group by all)
    using (project, pathless)
left join parameters using (project, series_id)
