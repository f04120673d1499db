-- One row per result of a candidate or of its baseline. The first are staged, and the second are in
-- `baseline_results`.
create or replace temp table submitted as
with results as (
    select *, false as is_baseline from staged_results inner join staged_labels using (label)
    union all by name
    select *, true as is_baseline from baseline_results
),

placed as (
    select
        candidate_key, candidates.runner_key, candidates.project, run_key, is_baseline_copy, cpu,
        results.*
    from results
    inner join incoming on run = run_key and results.is_baseline = incoming.is_baseline
    inner join candidates using (candidate_key)
),

offered as materialized (
    select distinct project, test_id, 2 * run_key + is_baseline::integer as run from placed
),

known as (
    select distinct project, test_id, series_id
    from analysis.known_ids('offered', 'analysis.test_ids')
),

-- A median that the warehouse has never seen borrows the noise of the same test's mean.
matches as (
    select
        runner_key, test_id as series_id, prefix || series.metric as metric, unit,
        arg_min(series_key, (prefix, series_key)) as series_key,
        min(prefix) != '' as is_borrowed
    from analysis.series
    cross join (values (''), ('median_')) as prefixes (prefix)
    group by all
)

select
    candidate_key, run_key, is_baseline, series_key, series_id, is_borrowed,
    test_id, metric, unit, higher_is_better,
    status, value, mean_s, median_s, min_s, max_s, spread, samples,
    baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s, is_baseline_copy,
    cpu, cpu as baseline_cpu
from placed
left join known using (project, test_id)
left join matches using (runner_key, series_id, metric, unit)
