-- A judged pull request, in the columns of analysis.compare_ends.
with sized as (
    select
        project, runner, environment, judged.*,
        -- Where the baseline rules the host out, the suite's own move is part of each change.
        is_timed and suites.verdict in ('regression', 'accepted') as is_suite_slower,
        if(is_suite_slower, ln(1 + suite_change_pct / 100), 0) as shift,
        change + shift as size,
        value > 0 and reference > 0 as has_ratio,
        is_suite_slower and high + shift < -min_size as is_with_suite
    from judged
    inner join suites using (head_key)
    where value is not null
),

changes as (
    select
        project, runner, environment, test_id, metric, unit,
        reference as value_before,
        value as value_after,
        coalesce(if(has_ratio, analysis.pct(size), null), sized.change_pct) as change_pct,
        if(has_ratio, analysis.pct(low + shift), null) as low_pct,
        if(has_ratio, analysis.pct(high + shift), null) as high_pct,
        case
            when reference is null then 'added'
            when (beyond_noise and size < 0) or is_with_suite then 'worse'
            when beyond_noise and size >= min_size then 'better'
            when abs(size) < min_size then 'unchanged'
            else 'unsure'
        end as verdict,
        coalesce(is_assumed, false) as is_noise_assumed,
        is_muted,
        case
            when has_ratio and size is not null
                then {change: size, low: low + shift, high: high + shift}
        end as terms
    from sized
    union all by name
    select distinct project, runner, environment, test_id, metric, unit, 'removed' as verdict
    from missing
)

select
    project, runner, environment, test_id, metric, unit, value_before, value_after,
    change_pct, low_pct, high_pct, verdict,
    analysis.family(test_id) as family,
    analysis.test_name(test_id) as test_name,
    analysis.short_id(test_id) as short_id,
    coalesce(is_noise_assumed, false) as is_noise_assumed,
    coalesce(is_muted, false) as is_muted,
    base_sha as sha_before,
    commit_sha as sha_after,
    false as is_nearest,
    same_host is false as crosses_hosts,
    terms
from changes
inner join (select project, runner, environment, commit_sha, base_sha, same_host from heads)
    using (project, runner, environment)
