-- One row per run whose results are all part of a larger run of the same commit and time, where
-- either is newer than $last_key. That is one run read twice, once with rows rejected or cut off.
with candidates as materialized (
    select part.run_key as part_key, whole.run_key as whole_key, part.result_count
    from store.runs as part
    inner join store.runs as whole
        on
            part.lane_key = whole.lane_key
            and part.pr is not distinct from whole.pr
            and part.commit_sha is not distinct from whole.commit_sha
            and part.run_at is not distinct from whole.run_at
    where
        part.result_count < whole.result_count
        and greatest(part.run_key, whole.run_key) > $last_key
),

figures as materialized (
    select run_key, test_key, {value: value, baseline: baseline_value} as figure
    from store.measurements
    where run_key in (select unnest([part_key, whole_key]) from candidates)
)

select part_key, whole_key
from candidates
inner join figures as part on part_key = part.run_key
inner join figures as whole
    on whole_key = whole.run_key and part.test_key = whole.test_key and part.figure = whole.figure
group by part_key, whole_key, result_count
having count(*) = result_count
