-- One row per measured result of a pull request. `position` is the slot at or before its base.
select
    run_key,
    test_key,
    series_key,
    runs.lane_key,
    position,
    value,
    baseline_value,
    mean_s,
    max_s,
    samples
from store.measurements
inner join (from analysis.runs semi join batch using (lane_key)) as runs using (run_key)
inner join analysis.tests using (test_key)
where pr is not null and forgotten_at is null and value is not null
