-- One row per series, with a fingerprint of all but the measurements that its analysis depends on.
-- kept
select
    runner_key,
    hash(
        series_key, tests, test_id, family, higher_is_better, statistic, has_mean_twin,
        min_change_pct, confidence_sigma, confirm_runs
    ) as fingerprint
from series
inner join (select series_key, bit_xor(hash(test_key)) as tests from runner_tests group by all)
    using (series_key)
