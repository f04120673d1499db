-- A copy of a stored run fills in the details that its results lacked.
create or replace temp table filled as
with details as (
    select run_key, test_key, columns('_s$|^spread$|^samples$')
    from staged_results
    inner join placements using (run)
    inner join staged_labels using (label)
    inner join store.tests using (runner_key, test_id, metric)
    semi join store.measurements using (run_key, test_key)
    where not is_new and coalesce(mean_s, median_s, min_s, max_s, spread, samples) is not null
),

stored as (from store.measurements semi join details using (run_key, test_key))

-- arg_min passes over NULLs, so each column is the stored one's unless it has none.
select run_key, test_key, arg_min(columns(* exclude (run_key, test_key, is_copy)), is_copy)
from (select *, 0 as is_copy from stored union all by name select *, 1 as is_copy from details)
group by run_key, test_key
except
from stored;

delete from store.measurements where (run_key, test_key) in (select run_key, test_key from filled);
insert into store.measurements from filled;
update store.runs set revision = revision + 1 where run_key in (select run_key from filled)
