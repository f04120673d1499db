-- One row per stored test, with the series that it belongs to. What one source says of a test's
-- parameters holds for the others too.
-- kept
with stored as materialized (
    from store.tests
    inner join store.runners using (runner_key)
    inner join test_ids using (project, test_id)
),

ids as (
    select
        project,
        series_id,
        min(param_values) as stated_values,
        min(named_params) as stated_names,
        analysis.id_path(series_id) as path
    from stored
    group by project, series_id
),

functions as (
    select *, series_id[length(path) + 1:] as pathless, analysis.function_name(pathless) as function
    from ids
),

names as (
    select
        *,
        case
            when function != pathless or stated_values is null then function
            else analysis.command_name(pathless, stated_values)
        end as test_name,
        -- People are shown an id without its path, unless only the path tells it from another.
        if(count(*) over (partition by project, pathless) = 1, pathless, series_id) as short_id
    from functions
)

select
    test_key,
    runner_key,
    min(test_key) over (partition by runner_key, series_id, metric, unit, higher_is_better)
        as series_key,
    project, runner, environment, metric, unit, original_unit, higher_is_better,
    series_id as test_id,
    short_id,
    test_name,
    path || test_name as family,
    analysis.bracketed(series_id) as params,
    coalesce(stored.param_values, stated_values, parameters.param_values) as param_values,
    from_json(coalesce(named_params, stated_names), '"map(varchar, varchar)"') as named_params
from stored
inner join names using (project, series_id)
left join parameters using (project, series_id)
