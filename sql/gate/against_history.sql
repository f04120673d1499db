-- One row per case that is judged against its history, as one run. Repeats on one host share that
-- host's quirks, so they count as one: the middle one, or the better of two.
with middles as (
    select
        case_key, is_baseline,
        list(run_values order by if(higher_is_better, -value, value))[(count(*) + 1) // 2] as run
    from run_values
    inner join cases using (case_key)
    where uses_history
    group by case_key, is_baseline
),

results as materialized (
    select
        window_key, candidates.runner_key, series_key,
        candidate_key as run_key,
        case_key as test_key,
        -- A borrowed series lends its noise, but has no level to compare with.
        if(is_borrowed, null, candidates.position) as position,
        same_host,
        own.run.value, own.run.mean_s, own.run.max_s, own.run.samples, own.run.cpu,
        base.run.value as baseline_value,
        base.run.cpu as baseline_cpu
    from (from middles where not is_baseline) as own
    left join (from middles where is_baseline) as base using (case_key)
    inner join cases using (case_key)
    inner join candidates using (candidate_key)
    inner join analysis.windows
        on
            candidates.runner_key = windows.runner_key
            and coalesce(candidates.position, analysis.beyond() - 1)
            between core_first and core_last
)

select
    test_key as case_key, 'history' as judged_by, verdict, size, error, low, high, limit_size, host,
    judged.is_assumed, value,
    -- Without a baseline of its own, a result is compared with main's level.
    coalesce(baseline_value, analysis.unscore(level, scale)) as baseline_value,
    analysis.run_reason(judged, min_change_pct) as reason
from analysis.judge_runs(
    'results', 'analysis.noises', 'analysis.levels', 'analysis.peers', 'analysis.cpu_offsets'
) as judged
inner join results using (test_key, series_key)
inner join (select series_key, scale from analysis.noise) using (series_key)
inner join (select case_key as test_key, min_change_pct from cases) using (test_key)
