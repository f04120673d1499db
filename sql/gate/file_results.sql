-- One row per result of a head or of its baseline. The first are staged, and the second are in
-- `baseline_results`.
create temp table submitted as
with results as (
    select *, false as is_baseline from staged_results inner join staged_labels using (label)
    union all by name
    select *, true as is_baseline from baseline_results
),

placed as (
    select head_key, heads.lane_key, heads.project, run_key, is_baseline_copy, cpu, results.*
    from results
    inner join incoming on run = run_key and results.is_baseline = incoming.is_baseline
    inner join heads using (head_key)
),

offered as materialized (
    select distinct project, test_id, 2 * run_key + is_baseline::integer as run from placed
),

-- A median that the warehouse has never seen borrows the series of the same test's mean.
matches as (
    select
        lane_key, known.test_id, prefix || series.metric as metric, unit,
        arg_min(series_key, (prefix, series_key)) as series_key,
        min(prefix) != '' as is_borrowed
    from analysis.known_ids('offered', 'analysis.test_ids') as known
    inner join analysis.series on known.project = series.project and series_id = series.test_id
    cross join (values (''), ('median_')) as prefixes (prefix)
    group by all
)

select
    head_key, run_key, is_baseline, run_key as repeat, series_key, is_borrowed,
    test_id, metric, unit, higher_is_better,
    status, value, mean_s, median_s, min_s, max_s, spread, samples,
    baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s, is_baseline_copy,
    cpu, cpu as baseline_cpu
from placed
left join matches using (lane_key, test_id, metric, unit)
