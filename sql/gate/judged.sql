-- One row per test and metric of a candidate, with the gate's verdict.
with counts as (
    select
        case_key,
        median(value) filter (not is_baseline) as median_value,
        count(*) filter (not is_baseline)::integer as repeats,
        count(*) filter (is_baseline)::integer as baseline_repeats
    from run_values
    group by case_key
),

told as (
    select
        * exclude (value, median_value, verdict, reason),
        coalesce(value, median_value) as value,
        verdict as evidence,
        reason as evidence_reason
    from cases
    left join counts using (case_key)
    left join (from against_history union all by name from against_baseline) using (case_key)
    qualify row_number() over (
        partition by abs(case_key)
        order by verdict is null, analysis.telling_order(verdict, case_key < 0)
    ) = 1
)

select
    * exclude (evidence_reason) replace (abs(series_key) as series_key),
    accepted_by is not null as is_accepted,
    -- A change from or to zero has no ratio.
    least(value, baseline_value) > 0 or value = baseline_value
    or greatest(value, baseline_value) < 0
        as has_ratio,
    if(has_ratio, round(analysis.change_pct(baseline_value, value, higher_is_better), 2), null)
        as change_pct,
    case
        when status is not null then status
        when value is null then 'inconclusive'
        when if(higher_is_better, value < limit_value, value > limit_value) then 'over_limit'
        when evidence is null then 'new'
        when evidence in ('regression', 'inconclusive', 'suite_wide') and is_muted then 'muted'
        when evidence in ('regression', 'inconclusive', 'suite_wide') and is_accepted
            then 'accepted'
        else evidence
    end as verdict,
    case
        when status is not null then 'the benchmark gave no value'
        when value is null then format('it gives no {}, by which its history is judged', statistic)
        when verdict = 'over_limit' then 'a rule sets a limit that it does not meet'
        when verdict = 'new' then 'neither a baseline nor the warehouse has this test'
        else concat_ws(
            '; ',
            evidence_reason,
            if(case_key < 0 and evidence = 'regression', 'it shows only in the mean', null),
            if(is_assumed and evidence != 'inconclusive', 'that noise is assumed', null)
        )
    end as reason,
    -- The error falls with the root of the runs. Few runs overstate it, hence the upper bound.
    case when verdict = 'inconclusive' then analysis.clamp(
        ceil(3 * repeats * (limit_size / analysis.large_drop()) ** 2),
        greatest(5, 2 * repeats), greatest(analysis.dozen(), 3 * repeats)
    ) - repeats end::integer as more_runs
from told
