-- One row per case and run of either side, with the value that is judged. A baseline that a result
-- carries within it counts as a run, and only once if several runs carry the same one.
create temp table readings as
with results as (
    select
        case_key, head_key, run_key, is_baseline, repeat, mean_s, samples, cpu, baseline_cpu,
        -- A stalled round moves neither a median nor a minimum.
        if(statistic in ('median', 'min'), null, max_s) as max_s,
        if(spread = 0, 0, spread / nullif(abs(value), 0)) as relative_spread,
        analysis.judged_value(statistic, unit, value, mean_s, median_s, min_s) as judged,
        case when not is_baseline_copy then analysis.judged_value(
            statistic, unit, baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s
        ) end as own_baseline,
        bool_or(is_baseline) over (partition by head_key) as has_baseline_files
    from submitted
    inner join cases using (head_key, test_id, metric, unit)
),

own_baselines as (
    select head_key, run_key, sum(hash(case_key, own_baseline)) as fingerprint
    from results
    where own_baseline is not null and not has_baseline_files
    group by head_key, run_key
    qualify row_number() over (partition by head_key, fingerprint order by run_key) = 1
),

both_sides as (
    select
        case_key, run_key, is_baseline, repeat, judged as value,
        if(has_baseline_files, null, own_baseline) as own_baseline,
        mean_s, max_s, samples, relative_spread, cpu, baseline_cpu
    from results
    where judged is not null
    union all by name
    select case_key, run_key, true as is_baseline, repeat, own_baseline as value, baseline_cpu as cpu
    from results
    semi join own_baselines using (head_key, run_key)
    where own_baseline is not null
)

select
    * replace (row_number() over (side order by repeat, run_key) as repeat),
    count(*) over side as repeats
from both_sides
window side as (partition by case_key, is_baseline)
