-- One row per pair of runs, one of them `touched`, where all the figures of `part` are among those
-- of `whole`. That may be one run read twice, once cut off, with rows rejected or with no baseline.
with anchored as (
    select
        run_key,
        lane_key,
        pr,
        run_at,
        result_count,
        result_count + baseline_count as figure_count,
        run_key in (from touched) as is_touched,
        unnest([pr::varchar, left(commit_sha, 7), run_at::varchar]) as anchor
    from store.runs
),

candidates as materialized (
    select distinct part.run_key as part_key, whole.run_key as whole_key, part.result_count
    from anchored as part
    inner join anchored as whole
        on
            part.lane_key = whole.lane_key
            and part.anchor = whole.anchor
            and part.pr is not distinct from whole.pr
    where
        part.figure_count < whole.figure_count
        and coalesce(part.run_at = whole.run_at, true)
        and (part.is_touched or whole.is_touched)
),

figures as materialized (
    select run_key, test_id, metric, value, baseline_value
    from store.measurements
    inner join store.tests using (test_key)
    where run_key in (select unnest([part_key, whole_key]) from candidates)
),

pairs as (
    select part_key, whole_key
    from candidates
    inner join figures as part on part_key = part.run_key
    inner join figures as whole
        on whole_key = whole.run_key and part.test_id = whole.test_id and part.metric = whole.metric
    where
        part.value is not distinct from whole.value
        and (part.baseline_value is null or part.baseline_value = whole.baseline_value)
    group by part_key, whole_key, result_count
    having count(*) = result_count
)

select part, whole
from pairs
inner join store.runs as part on part_key = part.run_key
inner join store.runs as whole on whole_key = whole.run_key
order by whole.result_count desc, whole.baseline_count desc, whole.run_at, whole_key, part_key
