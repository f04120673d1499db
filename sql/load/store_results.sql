-- Moves staged results into the store. `placements` has one row per staged run that was read whole:
-- the stored run that it is (`is_new`) or is a copy of.
create or replace temp table lane_labels as
select
    used.lane_key,
    staged_labels.* replace (from_json(param_values, '["varchar"]') as param_values)
from (
    select distinct lane_key, label
    from staged_results
    inner join placements using (run)
    where is_new
) as used
inner join staged_labels using (label);

insert into store.tests
select (select coalesce(max(test_key), 0) from store.tests) + row_number() over (), *
from (
    select * exclude (label) from lane_labels
    except
    select * exclude (test_key) from store.tests
    order by all
);

insert into store.measurements by name
with test_keys as (
    select lane_labels.lane_key, label, test_key
    from lane_labels
    inner join store.tests
        using (lane_key, test_id, metric, unit, original_unit, higher_is_better)
    where
        lane_labels.param_values is not distinct from tests.param_values
        and lane_labels.named_params is not distinct from tests.named_params
)

select run_key, test_key, staged_results.* exclude (run, label)
from staged_results
inner join placements using (run)
inner join test_keys using (lane_key, label)
where is_new;
