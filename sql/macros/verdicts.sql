-- Scores runs as if there were no later data, for both pr_verdicts and the gate.
--
-- `results` has run_key, test_key, series_key, lane_key, position, value, baseline_value, mean_s,
-- max_s and samples. `known` is analysis.noise and `levels` is analysis.segments. A negative
-- `change` is worse, and `beyond_noise` says that it can be believed.
create macro analysis.score_runs(results, known, levels) as table
with stretches as (
    select
        series_key,
        first_position,
        lead(first_position, 1, analysis.beyond()) over (
            partition by series_key order by first_position
        ) as next_position,
        last_position,
        level
    from query_table(levels)
),

compared as materialized (
    select
        run_key, test_key, results.series_key, results.lane_key, position,
        is_timed, sensitivity, noise, chance_drop, noise_samples, min_size, confidence_sigma, level,
        position + 2 <= last_position as has_later_points,
        analysis.score(value, scale) - analysis.score(baseline_value, scale) as against_baseline,
        analysis.score(value, scale) - level as against_main,
        -- Where the number of rounds is not given, pytest-benchmark is assumed, which runs at
        -- least five, and up to a second's worth.
        coalesce(nullif(samples, 0) * mean_s, greatest(5 * mean_s, 0.5)) as total_s,
        -- The share of the mean that one stalled round may explain.
        if(max_s > 3 * mean_s and mean_s > 0, least((max_s - mean_s) / total_s, 0.5), 0) as stall
    from query_table(results) as results
    inner join query_table(known) using (series_key)
    left join stretches
        on
            results.series_key = stretches.series_key
            and position >= first_position
            and position < next_position
),

hosts as (
    select
        run_key,
        count(*) as tests,
        analysis.host(if(is_timed, against_baseline, null)) as baseline_move,
        analysis.host(if(is_timed, against_main, null)) as main_move,
        -- No host moves half of the suite far while a third, which follows hosts too, stays put.
        coalesce(
            abs(baseline_move) > 8 * avg(noise) filter (is_timed)
            and avg((abs(against_baseline) < 3 * noise)::integer) filter (sensitivity > 0.5) > 0.3,
            false
        ) as is_split,
        if(is_split, 0, baseline_move) as baseline_host,
        if(is_split, main_move - baseline_move, main_move) as main_host
    from compared
    group by run_key
),

adjusted as materialized (
    select
        *,
        against_baseline - sensitivity * baseline_host as paired,
        against_main - sensitivity * main_host as unpaired,
        if(paired is null, main_host, baseline_host) as host,
        -- A change must hold against both the baseline and main's level, which is the steadier
        -- of the two, unless the baseline suggests that main has moved on since.
        coalesce(
            paired is null
            or (noise_samples >= 4 and (has_later_points or abs(unpaired - paired) < 4 * noise)),
            false
        ) as uses_main,
        case
            when not uses_main then paired
            when paired is null then unpaired
            when paired * unpaired <= 0 then 0
            else sign(paired) * least(abs(paired), abs(unpaired))
        end as change,
        -- A short history understates the noise, and an unusual host does not slow all tests alike.
        sqrt(
            noise * noise * (if(uses_main, 1, 2) + 8 / (noise_samples + 8))
            + if(is_timed, host * host / 16, 0)
        ) as expected
    from compared
    inner join hosts using (run_key)
    where coalesce(against_baseline, against_main) is not null
),

unrest as (
    select
        run_key,
        greatest(
            analysis.host(if(is_timed and not is_split, abs(change) / expected, null)) / 0.6745, 1
        ) as unrest
    from adjusted
    group by run_key
)

select
    run_key,
    test_key,
    series_key,
    lane_key,
    position,
    greatest(change, -10)::float as change,
    level::float as level,
    unpaired::float as against_main,
    against_baseline::float as against_baseline,
    host::float as host,
    stall::float as stall,
    (expected * if(is_timed, unrest, 1))::float as run_noise,
    -- The confidence is set for a suite of 100. More tests get more chances to look bad.
    greatest(
        min_size, chance_drop, confidence_sigma * sqrt(ln(50 * tests) / ln(5000)) * run_noise
    )::float as limit_size,
    abs(change) + if(change < 0, ln(1 - stall), 0) >= limit_size as beyond_noise
from adjusted
inner join unrest using (run_key);
