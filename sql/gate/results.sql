-- One row per submitted result, with the gate's verdict. $accept lists intended slowdowns.
create temp table judged as
with measured as (
    select * from submitted where value is not null
),

scores as (
    select * from analysis.score_runs('measured', 'analysis.noise', 'analysis.segments')
),

accepted as (
    select distinct test_id
    from submitted
    cross join unnest($accept::varchar[]) as patterns (pattern)
    where analysis.test_matches(test_id, pattern)
)

select
    run_key,
    submitted.project,
    submitted.runner,
    submitted.environment,
    pr,
    submitted.test_id,
    submitted.metric,
    submitted.unit,
    value,
    -- Without a baseline of its own, a result is compared with main's level.
    coalesce(baseline_value, analysis.unscore(level, scale)) as reference,
    round(analysis.change_pct(reference, value, submitted.higher_is_better), 2) as change_pct,
    analysis.pct(change) as adjusted_change_pct,
    round(100 * run_noise::double, 2) as noise_pct,
    round(change::double / run_noise, 1) as sigma,
    accepted.test_id is not null as is_accepted,
    coalesce(is_muted, false) as is_muted,
    series.is_timed,
    baseline_value is not null as has_baseline,
    case
        when status is not null then status
        when change is null then if(has_baseline, 'unjudged', 'new')
        when beyond_noise and change > 0 then 'improved'
        when beyond_noise and is_muted then 'muted'
        when beyond_noise and is_accepted then 'accepted'
        when beyond_noise then 'regression'
        when change_pct <= analysis.naive_alarm_pct() then 'noisy'
        else 'unchanged'
    end as verdict,
    case
        when status is not null then 'the benchmark gave no value'
        when change is null then 'the warehouse has no history of this test'
        else analysis.pr_reason(scores, min_change_pct)
    end as reason
from submitted
left join scores using (run_key, test_key, series_key)
left join analysis.series using (series_key)
left join analysis.noise using (series_key)
left join accepted on submitted.test_id = accepted.test_id
