-- One row per case with a history: its change, and the size that noise can explain. For one run
-- these are score_runs'. Repeats narrow the limit, by as much of the noise as averages out.
create temp table against_history as
with paired as (
    select
        window_key, heads.lane_key, series_key, head.run_key, head.case_key as test_key, head.value,
        -- A borrowed series lends its noise, but has no level to compare with.
        if(is_borrowed, null, heads.position) as position,
        coalesce(head.own_baseline, base.value) as baseline_value,
        head.mean_s, head.max_s, head.samples, head.cpu,
        if(head.own_baseline is null, base.cpu, head.baseline_cpu) as baseline_cpu
    from readings as head
    inner join cases using (case_key)
    inner join heads using (head_key)
    inner join analysis.windows
        on
            heads.lane_key = windows.lane_key
            and coalesce(heads.position, analysis.beyond() - 1) between core_first and core_last
    left join readings as base
        on
            base.is_baseline
            and head.case_key = base.case_key
            and (head.repeat - 1) % base.repeats + 1 = base.repeat
    where not head.is_baseline
),

scores as (
    select * from analysis.score_runs(
        'paired', 'analysis.spreads', 'analysis.levels', 'analysis.peers', 'analysis.cpu_offsets',
        'analysis.slots'
    )
),

pooled as (
    select
        test_key as case_key,
        count(*) as repeats,
        -- Of the two middle repeats the milder counts, so that a stall in one of two is no drop.
        list_sort(list(change))[(count(*) + if(median(change) < 0, 2, 1)) // 2]::double as change,
        median(change)::double as likely_change,
        -- `change` errs towards none, so the interval is that of the plain difference.
        avg(coalesce(scores.paired, against_main)) as plain_change,
        if(count(against_baseline) > 0, sqrt(2), 1) as plain_noise_ratio,
        var_samp(change) as variance,
        analysis.robust_sd(change - typical_change) as scatter,
        median(level) as level,
        median(run_noise)::double as run_noise,
        median(limit_size)::double as run_limit,
        -- What a stalled round may explain comes on top of the limit.
        -ln(1 - min(stall)) as stall_size,
        avg(beyond_noise::integer) > 0.5 as are_most_beyond_noise,
        first(analysis.pr_reason(scores, min_change_pct)) as reason
    from (select *, median(change) over (partition by test_key) as typical_change from scores)
        as scores
    inner join (select case_key as test_key, min_change_pct from cases) using (test_key)
    where change is not null
    group by test_key
),

baselines as (
    select case_key, count(*) as baseline_repeats from readings where is_baseline group by case_key
),

-- Repeats on one host all share that host's quirks, unless each has a baseline that shares them
-- too. Otherwise only the noise that shows between the repeats is known to average out.
shares as (
    select
        *,
        -- One test's few repeats say little, so the suite's speak for it, each up to two sigmas.
        avg(if(repeats > 1, least(variance / run_noise ** 2, 2 ** 2), null)) over (
            partition by head_key, is_timed
        ) as shown_share,
        case
            when same_host is not false and baseline_repeats >= repeats then 1
            else least(coalesce(shown_share, 0), 1)
        end as averaged_share,
        sqrt(1 - averaged_share + averaged_share / repeats) as narrowing,
        greatest(scatter / run_noise, 1) as widening
    from pooled
    inner join cases using (case_key)
    inner join heads using (head_key)
    left join baselines using (case_key)
)

select
    case_key,
    change,
    likely_change,
    plain_change,
    run_noise * narrowing * widening as error,
    analysis.interval_z() * plain_noise_ratio * error as margin,
    if(repeats = 1, run_limit, greatest(run_limit * least(narrowing * widening, 1), min_size))
        as limit_size,
    limit_size + if(change < 0 and not are_most_beyond_noise, stall_size, 0) as detectable_size,
    if(repeats = 1, are_most_beyond_noise, abs(change) >= detectable_size) as beyond_noise,
    analysis.unscore(level, noise.scale) as level,
    noise.is_assumed,
    repeats = 1 or not noise.is_assumed as is_enough,
    if(repeats = 1, reason, null) as reason
from shares
inner join (select series_key, scale, is_assumed from analysis.noise) as noise using (series_key)
