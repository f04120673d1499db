-- One row per window and measured result of a pull request, by the statistic that its series is
-- judged on. `position` is the commit at or before its base.
-- needs analysis.runs where pr is not null
with runs as (
    select
        window_key, run_key, runner_key, position, cpu, main_cpu, is_baseline_copy, same_host,
        coalesce(position, analysis.beyond() - 1) between core_first and core_last as is_core
    from analysis.runs
    inner join batch_windows using (runner_key)
    where
        pr is not null
        and forgotten_at is null
        and coalesce(position, analysis.beyond() - 1) between first_position and last_position
)

select
    window_key,
    is_core,
    run_key,
    test_key,
    series_key,
    runner_key,
    position,
    analysis.judged_value(statistic, unit, results.value, results.mean_s, median_s, min_s) as value,
    case when not is_baseline_copy then analysis.judged_value(
        statistic, unit, results.baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s
    ) end as baseline_value,
    -- A stalled round only drags the mean.
    if(statistic in ('median', 'min'), null, results.mean_s) as mean_s,
    max_s,
    samples,
    cpu,
    main_cpu as baseline_cpu,
    same_host
from store.measurements as results
inner join runs using (run_key)
inner join analysis.judged_tests using (runner_key, test_key)
where
    analysis.judged_value(statistic, unit, results.value, results.mean_s, median_s, min_s)
    is not null
