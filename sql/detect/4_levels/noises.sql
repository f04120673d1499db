-- One row per track and period: its noise, and all else that is needed to judge one more run there.
-- kept
with levelled as (
    select track, analysis.level_at_each_step(level, first_step, next_step) as levels
    from fitted
    group by track
),

distances as materialized (
    select
        * exclude (scores, recent, hosts, levels, pair_differences),
        [score - levels[step] for score, step in scores] as distances,
        [score - levels[len(levels) - len(recent) + step] for score, step in recent]
            as plain_distances
    from adjusted
    inner join (select track, scores[-analysis.period():] as recent from host_adjusted)
        using (track)
    left join levelled using (track)
),

own_noises as materialized (
    select
        * exclude (positions, distances, plain_distances, spread),
        if(first_step = 1, 0, positions[first_step]) as from_position,
        if(age = 0, analysis.beyond(), positions[last_step + 1]) as next_position,
        distances[first_step:first_step + analysis.period() - 1] as sampled,
        -- Levels fitted to few points leave too little to take the spread from.
        if(len(sampled) < analysis.dozen(), measured.spread, analysis.robust_sd(sampled)) as spread,
        analysis.record_size([-each for each in list_aggregate(sampled, 'min', 2)]) as slow_record,
        analysis.record_size(list_aggregate(sampled, 'max', 2)) as fast_record,
        case when age = 0
            then list_aggregate(plain_distances, 'quantile_disc', [0.15, 0.3, 0.5, 0.7, 0.85])
        end as ladder
    from distances
    inner join periods as measured using (track)
),

named as (
    select track, window_key, test_id, metric, unit, len(scores) as points
    from tracks
    inner join analysis.series using (series_key)
),

-- Medians with a short history vary no more than the same test's means, so they borrow their noise.
lenders as (
    select own.track, means.track as lender
    from named as own
    inner join named as means
        using (window_key, test_id, unit)
    where own.metric = 'median_' || means.metric
        and own.points < least(analysis.dozen(), means.points)
),

borrowed as (
    from own_noises anti join lenders using (track)
    union all by name
    select
        own.* exclude (
            age, from_position, next_position, sampled, samples, spread, slow_record, fast_record
        ),
        lent.age, lent.from_position, lent.next_position, lent.sampled, lent.samples, lent.spread,
        lent.slow_record, lent.fast_record
    from own_noises as own
    inner join lenders using (track)
    inner join own_noises as lent on lender = lent.track
),

in_suites as (
    select
        *,
        -- A test that has had no outlier may have one next, as deep as its runner's worse ones.
        is_timed::integer * greatest(
            least(quantile_disc(slow_record, 0.9) over suite, analysis.first_outlier()),
            analysis.unseen_outlier() / greatest(len(sampled), 1)
        ) as first_outlier,
        -- More tests have more chances to look bad, and few samples understate the noise.
        analysis.gate_sigmas(count(*) over suite, confidence_sigma) * analysis.single_run_share()
        * (1 + analysis.shortest_streak() / (samples + analysis.shortest_streak())) as sigmas
    from borrowed
    window suite as (partition by suite_key, is_timed, age)
)

select
    window_key, suite_key, runner_key, series_key, from_position, next_position,
    is_timed, is_reference, min_size, lowest, smallest, scale, sensitivity, peer_bound,
    samples, sigmas, spread, slow_record,
    sigmas / analysis.outlier_sigmas() * analysis.next_outlier(slow_record, first_outlier)
        as slow_outlier,
    sigmas / analysis.outlier_sigmas() * analysis.next_outlier(fast_record, first_outlier)
        as fast_outlier,
    samples < analysis.fewest_samples() as is_assumed,
    -- How it looks on a chart, where its peers are not allowed for.
    (ladder[-1] - ladder[1]) / 2.07 as plain_spread,
    -- Two speeds leave one empty gap that is most of the range.
    list_max(analysis.differences(ladder)) > greatest(0.7 * (ladder[-1] - ladder[1]), 2 * min_size)
        as is_two_speed
from in_suites
