-- One row per case whose runs can be judged against its baseline's alone, by Student's two-sample
-- test, and one per head, with no case_key, for the move of its whole suite.
create temp table against_baselines as
with centred as (
    select *, score - avg(score) filter (is_baseline) over (partition by case_key) as deviation
    from scored_readings
),

hosts as (
    select head_key, run_key, is_baseline, median(deviation) as host
    from centred
    where is_timed
    group by all
    having count(*) >= analysis.smallest_suite()
),

adjusted as (
    select
        head_key, case_key, is_baseline, deviation, relative_spread, samples,
        deviation - if(is_timed, coalesce(host, 0), 0) as residual
    from centred
    left join hosts using (head_key, run_key, is_baseline)
    union all by name
    select head_key, is_baseline, host as deviation, host as residual from hosts
),

sides as (
    select
        head_key, case_key, is_baseline,
        count(*) as runs,
        if(is_baseline, -1, 1) * avg(deviation) as plain_term,
        if(is_baseline, -1, 1) * avg(residual) as adjusted_term,
        count(*) * var_pop(residual) as squares,
        avg(
            relative_spread ** 2 / least(greatest(samples, 1), analysis.independent_samples())
        ) as sample_variance,
        min(least(samples, analysis.trusted_samples()) - 1) filter (relative_spread is not null)
            as sample_freedom
    from adjusted
    group by head_key, case_key, is_baseline
),

differences as (
    select
        head_key, case_key,
        min(runs) as fewest_runs,
        sum(plain_term) as plain_change,
        sum(adjusted_term) as adjusted_change,
        sum(1 / runs) as weight,
        sum(runs - 1) as repeat_freedom,
        sum(squares) / nullif(repeat_freedom, 0) as repeat_variance,
        avg(sample_variance) as sample_variance,
        coalesce(sum(sample_freedom), 0) as sample_freedom
    from sides
    group by head_key, case_key
    having count(*) = 2
),

-- A few repeats, or the samples of one run, understate how much runs differ. So they get an assumed
-- noise on top, or the scatter of the suite's changes if that is more.
errors as (
    select
        *,
        fewest_runs >= analysis.enough_repeats() and same_host is not false as is_enough,
        count(case_key) over (partition by head_key) as tests,
        if(
            is_timed and count(*) over suite >= analysis.smallest_suite(),
            median(abs(adjusted_change)) over suite / analysis.normal_quantile(0.25),
            0
        ) as suite_scatter,
        if(same_host is false, analysis.assumed_noise_between_hosts(), analysis.assumed_noise())
            as assumed,
        repeat_freedom + if(is_enough, 0, sample_freedom) as freedom,
        greatest(
            if(
                is_enough,
                sqrt(weight * repeat_variance),
                sqrt(
                    weight * greatest(repeat_variance, sample_variance, 0)
                    + if(is_timed, greatest(assumed, suite_scatter), 0) ** 2
                )
            ),
            analysis.least_noise()
        ) as error
    from differences
    left join cases using (head_key, case_key)
    inner join heads using (head_key)
    window suite as (partition by head_key, is_timed)
)

select
    head_key,
    case_key,
    analysis.host_allowed(adjusted_change, plain_change) as change,
    error,
    analysis.t_quantile(analysis.interval_z(), freedom) * error as margin,
    greatest(
        coalesce(min_size, analysis.default_min_change_pct() / 100),
        analysis.failing_t(tests, freedom, confidence_sigma) * error
    ) as limit_size,
    is_enough,
    is_timed and not is_enough as is_assumed,
    repeat_freedom > 0 as has_repeats
from errors
where freedom >= 2
