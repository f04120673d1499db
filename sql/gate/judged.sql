-- One row per case, with the gate's verdict.
create temp table judged as
with measured as (
    select
        case_key,
        median(value) filter (not is_baseline) as value,
        median(value) filter (is_baseline) as baseline_value,
        count(*) filter (not is_baseline)::integer as repeats,
        count(*) filter (is_baseline)::integer as baseline_repeats
    from readings
    group by case_key
),

-- History knows a test better than a few runs do. Enough of them overrule it if they see finer.
evidence as (
    from (
        select *, 'history' as judged_by, true as is_enough from against_history
        union all by name
        select *, limit_size as detectable_size, abs(change) >= limit_size as beyond_noise
        from (
            select *, if(has_repeats, 'repeats', 'samples') as judged_by from against_baselines
            union all by name
            select *, 'best_runs' as judged_by, true as is_enough, false as is_assumed
            from against_best_runs
        )
    )
    qualify row_number() over (
        partition by case_key order by is_enough desc, detectable_size, judged_by
    ) = 1
),

compared as (
    select
        cases.*,
        measured.* exclude (case_key),
        evidence.* exclude (case_key, head_key, level, reason),
        evidence.reason as history_reason,
        -- Without a baseline of its own, a result is compared with main's level.
        coalesce(baseline_value, level) as reference,
        round(analysis.change_pct(reference, value, higher_is_better), 2) as change_pct,
        least(change, coalesce(plain_change, change) - margin) as low,
        greatest(change, coalesce(plain_change, change) + margin) as high,
        -coalesce(likely_change, change) as likely_drop,
        accepted_by is not null as is_accepted,
        is_timed and count(change) over (partition by cases.head_key, is_timed)
        >= analysis.smallest_suite() as has_host,
        -- Rare stalls can set the limit for one run far higher than repeats will need.
        least(
            detectable_size,
            greatest(confidence_sigma * error, likely_drop * sqrt(analysis.enough_repeats() / repeats))
        ) as sure_size
    from cases
    left join measured using (case_key)
    left join evidence using (case_key)
)

select
    *,
    case
        when status is not null then status
        when value is null then 'unjudged'
        when if(higher_is_better, value < limit_value, value > limit_value) then 'over_limit'
        when change is null then if(baseline_value is null, 'new', 'unjudged')
        when beyond_noise and change > 0 then 'improved'
        when beyond_noise and is_muted then 'muted'
        when beyond_noise and is_accepted then 'accepted'
        when beyond_noise then 'regression'
        when change_pct <= analysis.naive_alarm_pct() then 'noisy'
        else 'unchanged'
    end as verdict,
    -- How often to measure again, for a large drop that only noise keeps from failing. The limit
    -- falls with the root of the number of runs.
    case
        when
            verdict in ('noisy', 'unjudged')
            and not (is_muted or is_accepted)
            and greatest(change_pct, analysis.pct(-likely_drop))
            <= analysis.pct(-greatest(analysis.large_drop(), min_size))
            then greatest(
                ceil(repeats * (analysis.advice_margin() * sure_size / likely_drop) ** 2),
                analysis.advised_repeats(),
                repeats + 1
            )::integer - repeats
    end as more_runs,
    case
        when status is not null then 'the benchmark gave no value'
        when value is null then format('it gives no {}, by which its history is judged', statistic)
        when verdict = 'over_limit' then 'a rule sets a limit that it does not meet'
        when verdict = 'new' then 'neither a baseline nor the warehouse has this test'
        when verdict = 'unjudged' then 'it has no history, and too few runs or samples to show its noise'
        else concat_ws(
            '; ',
            coalesce(if(more_runs is null, history_reason, null), format(
                '{:.1f}% {}{}{}, where noise explains {} {:.1f}%',
                abs(analysis.pct(change)),
                if(change < 0, 'worse', 'better'),
                case
                    when judged_by = 'best_runs' then ' in the faster half of ' || repeats || ' runs'
                    when repeats > 1 then ' over ' || repeats || ' runs'
                    else ''
                end,
                if(has_host, ' with the host allowed for', ''),
                if(beyond_noise, 'at most', 'up to'),
                abs(analysis.pct(if(change < 0, -1, 1) * detectable_size))
            )),
            case
                when is_assumed and judged_by = 'history'
                    then 'that noise is assumed, as the history is short'
                when is_assumed then 'part of that noise is assumed'
            end
        )
    end as reason
from compared
