-- One row per stored test, with the series that it belongs to.
-- kept
with stated as (
    select project, series_id, min(param_values) as stated_values
    from store.tests
    inner join store.runners using (runner_key)
    inner join test_ids using (project, test_id)
    group by project, series_id
),

names as (
    select
        *,
        analysis.id_path(series_id) as path,
        series_id[length(path) + 1:] as pathless,
        analysis.function_name(pathless) as function_name,
        case
            when function_name != pathless or stated_values is null then function_name
            else analysis.command_name(pathless, stated_values)
        end as test_name,
        analysis.bracketed(series_id) as params
    from stated
),

-- People are shown an id without its path, unless only the path tells it from another.
shortened as (
    select
        *, if(count(*) over (partition by project, pathless) = 1, pathless, series_id) as short_id
    from names
)

select
    test_key,
    runner_key,
    min(test_key) over series as series_key,
    test_ids.series_id as test_id,
    short_id,
    test_name,
    path || test_name as family,
    params,
    coalesce(tests.param_values, stated_values, parameters.param_values) as param_values,
    metric,
    unit,
    original_unit,
    higher_is_better
from store.tests
inner join store.runners using (runner_key)
inner join test_ids using (project, test_id)
inner join shortened using (project, series_id)
left join parameters using (project, series_id)
window series as (partition by runner_key, test_ids.series_id, metric, unit, higher_is_better)
