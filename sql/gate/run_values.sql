-- One row per case and run of either side, with the value that is judged. A baseline that a result
-- carries within it counts as a run, and only once if several runs carry the same one.
with results as (
    select
        case_key, candidate_key, run_key, is_baseline, mean_s, samples, cpu, baseline_cpu,
        -- A stalled round moves neither a median nor a minimum.
        if(statistic in ('median', 'min'), null, max_s) as max_s,
        if(spread = 0, 0, spread / nullif(abs(value), 0)) as scatter,
        analysis.judged_value(statistic, unit, value, mean_s, median_s, min_s) as judged,
        bool_or(is_baseline) over (partition by candidate_key) as has_baseline_files,
        case when not (is_baseline_copy or has_baseline_files) then analysis.judged_value(
            statistic, unit, baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s
        ) end as own_baseline
    from submitted
    inner join cases using (candidate_key, test_id, metric, unit)
),

own_baselines as (
    select candidate_key, run_key, sum(hash(case_key, own_baseline)) as fingerprint
    from results
    where own_baseline is not null
    group by candidate_key, run_key
    qualify row_number() over (partition by candidate_key, fingerprint order by run_key) = 1
)

select case_key, run_key, is_baseline, judged as value, mean_s, max_s, samples, scatter, cpu
from results
where judged is not null
union all by name
select case_key, run_key, true as is_baseline, own_baseline as value, baseline_cpu as cpu
from results
semi join own_baselines using (candidate_key, run_key)
where own_baseline is not null
