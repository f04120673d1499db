-- Makes `heads` and `submitted` of the staged files. Their runs are in `incoming`, and the results
-- of the files given as baselines in `baseline_results`.

-- One row per commit to judge and runner. It is judged at its base commit if that was measured,
-- and else at the latest.
create temp table heads as
with given as (
    select distinct * exclude (run_key, is_baseline, repeat) from incoming
)

select
    given.* exclude (base_sha),
    coalesce(
        max(position) filter (analysis.is_same_commit(slots.commit_sha, base_sha)), max(position)
    ) as position
from given
left join analysis.slots using (lane_key)
group by all;

-- One row per result of a head or of its baseline.
create temp table submitted as
with results as (
    select *, false as is_baseline from staged_results inner join staged_labels using (label)
    union all by name
    select *, true as is_baseline from baseline_results
),

placed as (
    select head_key, lane_key, project, run_key, repeat, results.*
    from results
    inner join incoming on run = run_key and results.is_baseline = incoming.is_baseline
),

offered as materialized (
    select distinct project, test_id, 2 * run_key + is_baseline::integer as run from placed
),

matches as (
    select lane_key, known.test_id, metric, unit, min(series_key) as series_key
    from analysis.known_ids('offered', 'analysis.test_ids') as known
    inner join analysis.series on known.project = series.project and series_id = series.test_id
    group by all
)

select
    head_key, run_key, is_baseline, repeat, series_key, test_id, metric, unit, higher_is_better,
    status, value, mean_s, median_s, min_s, max_s, spread, samples,
    baseline_value, null::double as baseline_mean_s, null::double as baseline_median_s, null::double as baseline_min_s
from placed
left join matches using (lane_key, test_id, metric, unit)
