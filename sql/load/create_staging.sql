-- Results wait here until their runs are known to be new. A label stands for the text that
-- describes a test's metric, which is kept once rather than on each of its rows.
create or replace temp table staged_labels as
select 0::ubigint as label, * exclude (test_key, runner_key) replace ('' as param_values)
from store.tests
limit 0;

create or replace temp table staged_results as
select 0 as run, 0::ubigint as label, * exclude (run_key, test_key)
from store.measurements
limit 0;

-- One row per staged run that was read whole: the stored run that it is, or is a copy of.
create or replace temp table placements (
    run integer, run_key integer, runner_key integer, is_new boolean
);
