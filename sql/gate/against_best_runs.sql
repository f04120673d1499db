-- One row per timed case that can be judged by the faster half of each side's runs. A busy host
-- only ever slows a run, and a few runs that it slowed much would hide any change from the mean.
-- This is Yuen's test of trimmed means, with only the slow end trimmed.
create temp table against_best_runs as
with ranked as (
    select
        *,
        repeats // 2 + 1 as kept,
        row_number() over (side order by score desc) <= kept as is_kept
    from scored_readings
    where is_timed and repeats >= analysis.advised_repeats()
    window side as (partition by case_key, is_baseline)
),

winsorised as (
    select *, greatest(score, min(score) filter (is_kept) over side) as capped_score
    from ranked
    window side as (partition by case_key, is_baseline)
),

sides as (
    select
        head_key, case_key, is_baseline,
        kept - 1 as freedom,
        avg(score) filter (is_kept) as level,
        count(*) * var_pop(capped_score) / (kept * freedom) as variance
    from winsorised
    group by head_key, case_key, is_baseline, kept
),

differences as (
    select
        head_key, case_key,
        sum(if(is_baseline, -level, level)) as plain_change,
        min(level) as slower_level,
        sum(variance) as variance,
        2 * min(freedom) as freedom
    from sides
    group by head_key, case_key
    having count(*) = 2
),

-- A test with two speeds may have stayed on the slow one on one side. Then the other side's slow
-- runs, which were trimmed, resemble it.
resemblances as (
    select
        case_key,
        avg((abs(score - slower_level) < abs(plain_change) / 2)::integer) as resembling_share
    from scored_readings
    inner join differences using (case_key)
    where is_baseline = (plain_change < 0)
    group by case_key
),

suites as (
    select
        head_key,
        analysis.host(plain_change) as host,
        -- The error of a median.
        if(host = 0, 0, pi() / 2 * median(variance) / count(*)) as host_variance
    from differences
    group by head_key
)

select
    head_key,
    case_key,
    analysis.host_allowed(plain_change - host, plain_change) as change,
    greatest(sqrt(variance + host_variance), analysis.least_noise()) as error,
    analysis.t_quantile(analysis.interval_z(), freedom) * error as margin,
    greatest(min_size, analysis.failing_t(tests, freedom, confidence_sigma) * error) as limit_size
from differences
inner join suites using (head_key)
inner join resemblances using (case_key)
inner join (select *, count(*) over (partition by head_key) as tests from cases)
    using (head_key, case_key)
inner join heads using (head_key)
where
    same_host is not false
    and (abs(change) < limit_size or resembling_share < analysis.rare_share())
