-- One row per series, with the settings that apply to it. `branch` is NULL on main.
-- kept
with named as (
    select
        test_key, project, runner, environment, test_id, metric, unit, higher_is_better,
        family, test_name, short_id
    from tests
    where test_key = series_key
),

-- The statistics that every value of a series has, so that choosing one hides no result.
counted as (
    select
        test_key,
        count(value) + count(baseline_value) as measured,
        count(min_s) + count(baseline_min_s) as with_min,
        count(median_s) + count(baseline_median_s) as with_median,
        count(mean_s) + count(baseline_mean_s) as with_mean,
        [count(min_s), count(median_s), count(mean_s)] as at_all
    from store.measurements
    semi join (from store.runs where forgotten_at is null) using (run_key)
    group by test_key
),

given as (
    select
        series_key as test_key,
        analysis.given_statistics(sum(measured), sum(with_min), sum(with_median), sum(with_mean))
            as everywhere,
        analysis.given_statistics(1, max(at_all[1]), max(at_all[2]), max(at_all[3])) as anywhere
    from counted
    inner join tests using (test_key)
    group by series_key
)

select
    series_key,
    runner_key,
    branch,
    settled.* exclude (test_key, statistic),
    unnest(analysis.chosen_statistic(settled.statistic, unit, everywhere, anywhere)),
    if(higher_is_better, 1, -1) as direction,
    analysis.is_timed(unit) as is_timed
from analysis.with_settings('named') as settled
left join given using (test_key)
inner join runner_tests using (test_key)
