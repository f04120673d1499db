-- A copy of a stored run fills in the details that its results lacked.
update store.measurements as stored
set
    mean_s = coalesce(stored.mean_s, copies.mean_s),
    max_s = coalesce(stored.max_s, copies.max_s),
    spread = coalesce(stored.spread, copies.spread),
    samples = coalesce(stored.samples, copies.samples)
from (
    select
        run_key,
        test_key,
        min(mean_s) as mean_s,
        min(max_s) as max_s,
        min(spread) as spread,
        min(samples) as samples
    from staged_results
    inner join placements using (run)
    inner join staged_labels using (label)
    inner join store.tests using (lane_key, test_id, metric)
    where not is_new and coalesce(mean_s, max_s, spread, samples) is not null
    group by all
) as copies
where
    stored.run_key = copies.run_key
    and stored.test_key = copies.test_key
    and (
        (stored.mean_s is null and copies.mean_s is not null)
        or (stored.max_s is null and copies.max_s is not null)
        or (stored.spread is null and copies.spread is not null)
        or (stored.samples is null and copies.samples is not null)
    )
