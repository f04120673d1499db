-- Scores runs that have no later data, for both pr_verdicts and the gate.
--
-- `results` has run_key, test_key, series_key, lane_key, position, value, baseline_value, mean_s,
-- max_s and samples. `known` is analysis.noise with is_timed and min_size; `levels` is
-- analysis.segments. A negative `change` is worse, and `beyond_noise` says that it can be believed.
create macro analysis.score_runs(results, known, levels) as table
with compared as (
    select
        run_key, test_key, results.series_key, results.lane_key, position,
        is_timed, sensitivity, noise, far, noise_samples, min_size, level,
        analysis.score(value, scale) as score,
        score - analysis.score(baseline_value, scale) as against_baseline,
        score - level as against_main,
        -- The share of the mean that its slowest round may owe to one stall. Where the number of
        -- rounds is not given, pytest-benchmark's default is assumed: a second's worth, at least 5.
        if(
            max_s > 3 * mean_s,
            least((max_s - mean_s) / (mean_s * coalesce(samples, greatest(5, 1 / mean_s))), 0.5),
            0
        ) as stall
    from query_table(results) as results
    inner join query_table(known) using (series_key)
    asof left join query_table(levels) as levels
        on results.series_key = levels.series_key and position >= first_position
),

hosts as (
    select
        run_key,
        count(*) as tests,
        if(count(against_baseline) filter (is_timed) >= analysis.smallest_suite(),
            median(against_baseline) filter (is_timed), 0) as baseline_host,
        if(count(against_main) filter (is_timed) >= analysis.smallest_suite(),
            median(against_main) filter (is_timed), 0) as main_host
    from compared
    group by run_key
),

adjusted as (
    select
        *,
        against_baseline - sensitivity * baseline_host as paired,
        against_main - sensitivity * main_host as unpaired,
        -- History is the steadier reference, unless the baseline shows it to be out of date.
        unpaired is not null and (paired is null or (noise_samples >= 8 and abs(unpaired - paired) < 4 * noise)) as uses_main,
        analysis.clamp(
            case
                when not uses_main then paired
                when paired is null then unpaired
                when paired * unpaired <= 0 then 0
                else sign(paired) * least(abs(paired), abs(unpaired))
            end, -10, 10
        ) as change,
        noise * if(uses_main, 1, sqrt(2)) as expected
    from compared
    inner join hosts using (run_key)
    where coalesce(against_baseline, against_main) is not null
),

unrest as (
    select
        run_key,
        if(count(*) >= analysis.smallest_suite(), greatest(median(abs(change) / expected) / 0.6745, 1), 1) as unrest
    from adjusted
    group by run_key
)

select
    run_key,
    test_key,
    series_key,
    lane_key,
    position,
    change,
    level,
    level + unpaired as adjusted_score,
    against_baseline,
    if(paired is null, main_host, baseline_host) as host,
    stall,
    expected * unrest as noise,
    change / (expected * unrest) as sigma,
    greatest(min_size, (sqrt(2 * ln(tests / 0.02)) + 1) * expected * unrest, 1.5 * far) as limit_size,
    abs(change) - if(change < 0, -ln(1 - stall), 0) >= limit_size as beyond_noise
from adjusted
inner join unrest using (run_key);
