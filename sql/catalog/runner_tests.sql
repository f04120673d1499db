-- One row per runner and stored test, with the series that the test feeds there. On a branch a
-- runner has series of its own, each named and set like one of main's.
-- kept
select runner_key, test_key, series_key, null as branch from tests
union all
select
    branch_runners.runner_key,
    test_key,
    (select max(test_key) from tests)
        + dense_rank() over (order by branch_runners.runner_key, series_key)::integer,
    branch
from branch_runners
inner join tests on main_runner_key = tests.runner_key
