-- Moves the results of new runs from staging into the store.

-- One row per runner and label that was read. A direction that a flag once gave holds for later
-- inputs too, so that their series does not split in two.
create or replace temp table runner_labels as
select
    project,
    runner_key,
    is_new,
    labels.higher_is_better as read_direction,
    labels.* replace (
        from_json(param_values, '["varchar"]') as param_values,
        coalesce(directions.higher_is_better, labels.higher_is_better) as higher_is_better
    )
from (
    select runner_key, label, bool_or(is_new) as is_new
    from staged_results
    inner join placements using (run)
    group by runner_key, label
)
inner join staged_labels as labels using (label)
inner join store.runners using (runner_key)
left join store.directions using (project, test_id, metric, unit);

insert into store.tests
select (select coalesce(max(test_key), 0) from store.tests) + row_number() over (), *
from (
    select * exclude (project, label, is_new, read_direction) from runner_labels where is_new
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
-- Each has a key. With an inner join DuckDB would first pair every run with every test.
left join test_keys using (runner_key, label)
where is_new;

-- A source that names a test's parameters names them for the results that are stored already.
update store.tests
set named_params = named.named_params
from (select runner_key, test_id, min(named_params) as named_params from runner_labels group by all)
    as named
where
    (tests.runner_key, tests.test_id) = (named.runner_key, named.test_id)
    and tests.named_params is null
    and named.named_params is not null
