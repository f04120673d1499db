-- A copy of a stored run fills in the details that its results lacked.
with copies as (
    select
        run_key,
        test_key,
        min(columns('^(baseline_)?(mean|median|min|max)_s$|^spread$|^samples$'))
    from staged_results
    inner join placements using (run)
    inner join staged_labels using (label)
    inner join store.tests using (runner_key, test_id, metric)
    where not is_new and coalesce(mean_s, median_s, min_s, max_s, spread, samples) is not null
    group by run_key, test_key
)

update store.measurements as stored
set
    mean_s = coalesce(stored.mean_s, copies.mean_s),
    median_s = coalesce(stored.median_s, copies.median_s),
    min_s = coalesce(stored.min_s, copies.min_s),
    max_s = coalesce(stored.max_s, copies.max_s),
    spread = coalesce(stored.spread, copies.spread),
    samples = coalesce(stored.samples, copies.samples),
    baseline_mean_s = coalesce(stored.baseline_mean_s, copies.baseline_mean_s),
    baseline_median_s = coalesce(stored.baseline_median_s, copies.baseline_median_s),
    baseline_min_s = coalesce(stored.baseline_min_s, copies.baseline_min_s)
from copies
where
    stored.run_key = copies.run_key
    and stored.test_key = copies.test_key
    and (
        (stored.mean_s is null and copies.mean_s is not null)
        or (stored.median_s is null and copies.median_s is not null)
        or (stored.min_s is null and copies.min_s is not null)
        or (stored.max_s is null and copies.max_s is not null)
        or (stored.spread is null and copies.spread is not null)
        or (stored.samples is null and copies.samples is not null)
        or (stored.baseline_mean_s is null and copies.baseline_mean_s is not null)
        or (stored.baseline_median_s is null and copies.baseline_median_s is not null)
        or (stored.baseline_min_s is null and copies.baseline_min_s is not null)
    )
returning run_key
