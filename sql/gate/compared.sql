-- One row per case, with what was measured and the evidence that sees finest.
create temp table compared as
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
        select *, 'history' as judged_by from against_history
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
)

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
