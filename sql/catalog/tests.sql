-- One row per stored test, with the series that it belongs to.
-- kept
select
    test_key,
    lane_key,
    min(test_key) over series as series_key,
    test_ids.series_id as test_id,
    analysis.family(analysis.short_id(test_ids.series_id)) as test_name,
    nullif(regexp_extract(test_ids.series_id, '\[(.*)\]( #\d+)?$', 1), '') as params,
    coalesce(
        tests.param_values,
        min(tests.param_values) over (partition by lanes.project, test_ids.series_id),
        parameters.param_values
    ) as param_values,
    metric,
    unit,
    original_unit,
    higher_is_better
from store.tests
inner join store.lanes using (lane_key)
inner join test_ids using (project, test_id)
left join parameters using (project, series_id)
window series as (partition by lane_key, test_ids.series_id, metric, unit, higher_is_better)
