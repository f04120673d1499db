-- Moves the results of new runs from staging into the store.
insert into store.tests
select (select coalesce(max(test_key), 0) from store.tests) + row_number() over (), *
from (
    select * exclude (label, is_new) from runner_labels where is_new
    except
    select * exclude (test_key) from store.tests
    order by all
);

-- Filling in or correcting a stored test can make it equal to another.
insert into store.measurements by name
with test_keys as (
    select runner_labels.runner_key, label, min(test_key) as test_key
    from runner_labels
    inner join store.tests
        using (runner_key, test_id, metric, unit, original_unit, higher_is_better)
    where
        runner_labels.param_values is not distinct from tests.param_values
        and runner_labels.named_params is not distinct from tests.named_params
    group by all
)

select run_key, test_key, staged_results.* exclude (run, label)
from staged_results
inner join placements using (run)
inner join test_keys using (runner_key, label)
where is_new;
