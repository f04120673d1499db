-- One row per case that is judged against its baseline's runs alone. Times are compared by their
-- best runs, and counts by their medians.
with scored as materialized (
    select
        case_key, candidate_key, run_key, is_baseline, is_timed, scatter, cpu, same_host,
        analysis.scale(
            if(higher_is_better, 1, -1), min(value) over each_case,
            min(nullif(abs(value), 0)) over each_case
        ) as scale,
        analysis.score(value, scale) as score
    from (from run_values semi join (from run_values where is_baseline) using (case_key))
    inner join cases using (case_key)
    inner join candidates using (candidate_key)
    where not uses_history
    window each_case as (partition by case_key)
),

-- Runs that took turns on one host share its luck. Otherwise the move of the median test is the
-- host's.
hosts as (
    select
        candidate_key, sign(case_key) as kind, run_key, is_baseline,
        analysis.host(if(is_timed and same_host is not true, deviation, null)) as host
    from (
        select
            *, score - median(score) filter (is_baseline) over (partition by case_key) as deviation
        from scored
    )
    group by all
),

sides as materialized (
    select
        case_key, any_value(scale) as scale, max(scatter) as scatter,
        list(score - is_timed::integer * host order by score desc) filter (is_baseline) as before,
        list(score - is_timed::integer * host order by score desc) filter (not is_baseline)
            as after,
        analysis.level_of(list(score) filter (is_baseline), bool_and(is_timed)) as old_level,
        analysis.level_of(list(score) filter (not is_baseline), bool_and(is_timed)) as new_level,
        is_timed::integer * (
            median(host) filter (not is_baseline) - median(host) filter (is_baseline)
        ) as host,
        not list_has_any(list(cpu) filter (is_baseline), list(cpu) filter (not is_baseline))
        and count(cpu) = count(*) as is_other_cpu
    from (select *, sign(case_key) as kind from scored)
    inner join hosts using (candidate_key, kind, run_key, is_baseline)
    group by case_key, is_timed
    having after is not null
),

-- The spread shows in how far the better half of each side's runs lie behind its best.
gapped as (
    select
        *,
        analysis.gaps(before) || analysis.gaps(after) as gaps,
        list_median(gaps) as own_spread,
        least(len(before), len(after)) < analysis.shortest_streak() as is_few
    from sides
    inner join cases using (case_key)
    inner join candidates using (candidate_key)
    cross join options
),

-- A few runs say little of one test, so its suite and what is usual have a say.
pairs as materialized (
    select
        *,
        -- The best rounds of runs sit on a floor, and one that is off it tends to be far off.
        -- A mean beside a steadier statistic is a second look at the same runs, with that margin.
        case when is_timed
            then if(statistic = 'min' or case_key < 0, analysis.large_drop(), min_size)
        end as margin,
        count(*) over suite >= analysis.smallest_suite() as has_suite,
        case
            when is_timed then analysis.shrunk(own_spread, len(gaps), analysis.shrunk(
                median(own_spread) over suite,
                least(sum(len(gaps)) over suite, 2 * analysis.dozen()),
                coalesce(usual_spread, analysis.assumed_spread()),
                analysis.fewest_samples()
            ), analysis.dozen())
            -- Counts may repeat exactly. Failing other evidence, the suite shows how well.
            else greatest(coalesce(
                if(is_few, greatest(own_spread, scatter), own_spread),
                if(has_suite, median(abs(new_level - old_level)) over suite / 0.6745, null),
                analysis.assumed_spread()
            ), analysis.least_spread())
        end as spread,
        -- Hosts differ test by test, in disks and caches, which no repeats on one of them show.
        is_timed::integer * case
            when is_other_cpu then analysis.other_host_move()
            when same_host is false then analysis.other_host_move() / analysis.outlier_sigmas()
            else 0
        end as low_frequency,
        is_timed::integer * analysis.assumed_outlier(coalesce(
            analysis.outlier_per_scatter() * greatest(scatter, median(scatter) over suite),
            'infinity'
        )) as slow_outlier,
        slow_outlier as fast_outlier,
        analysis.gate_sigmas(
            count(*) over (partition by candidate_key, sign(case_key))
            * if(looks_again, analysis.repeated_looks(), 1)
            -- Most runs have a best round near the floor. Their means may be slow half the time.
            * if(is_timed and statistic is distinct from 'min', analysis.repeated_looks(), 1),
            confidence_sigma
        ) as sigmas
    from gapped
    window suite as (partition by candidate_key, sign(case_key), is_timed, if(is_timed, null, unit))
),

compared as (
    select
        *,
        new_level - old_level as measured,
        size - if(is_few, slow_outlier, 0)
        - if(looks_again, analysis.repeated_passing_sigmas(), analysis.passing_sigmas()) * error
            as worst
    from analysis.compare('pairs', near_best := margin)
)

select
    case_key,
    case
        when len(before) + len(after) = 2 then 'samples'
        when is_timed then 'best_runs'
        else 'repeats'
    end as judged_by,
    analysis.check_verdict(outcome, worst, measured, host, min_size, large_size, same_host)
        as verdict,
    size, error, low, high, limit_size, host,
    is_few and (is_timed or spread = analysis.assumed_spread()) as is_assumed,
    analysis.unscore(new_level, scale) as value,
    analysis.unscore(old_level, scale) as baseline_value,
    case
        when outcome != 'same' and least(value, baseline_value) <= 0
            then if(
                value > baseline_value, format('up from {:g}', baseline_value),
                format('down to {:g}', value)
            )
        when verdict = 'inconclusive' and is_timed and is_other_cpu
            then 'the two sides ran on different CPUs'
        when verdict = 'inconclusive' and is_few and is_timed
            then 'so few runs cannot show how much runs differ'
        when verdict = 'inconclusive' and -size > limit_size
            then 'some runs of the baseline were as slow'
        else analysis.run_reason(
            {
                verdict: verdict, size: size, limit_size: limit_size, measured: measured,
                host: host, stall: 0, against_baseline: 0
            },
            min_change_pct
        )
    end as reason
from compared
