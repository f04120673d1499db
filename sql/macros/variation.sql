-- How far one run of a test strays by chance.

-- The noise of `residuals`, their deepest dip, and the root mean square of the two deepest.
create macro analysis.spread(residuals, young_noise) as {
    noise: if(
        len(residuals) < analysis.young_points(), young_noise, analysis.list_noise(residuals, 0)
    ),
    deepest_dip: greatest(-list_min(residuals), 0),
    dip: coalesce(
        sqrt(list_avg([least(each, 0) ** 2 for each in list_aggregate(residuals, 'min', 2)])), 0
    )
};

-- The two limits on one run: one for normal noise, and one for stalls, which are far from normal.
create macro analysis.run_limits(spread, first_stall, strictness) as {
    noise: spread.noise,
    dip: spread.dip,
    deepest_dip: spread.deepest_dip,
    first_stall: first_stall,
    for_noise: strictness * analysis.single_run_share() * analysis.default_confidence_sigma()
    * spread.noise,
    for_stalls: strictness * sqrt(
        first_stall ** 2
        + (
            spread.dip
            * (1 + least(analysis.record_growth() * spread.dip, analysis.most_record_growth()))
        ) ** 2
    )
};

-- The smallest change that one run shows, if it scattered `run_noise_scale` times as wide as usual
-- and `doubt` is what else may be wrong with it.
create macro analysis.limit_size(limits, min_size, run_noise_scale, doubt) as greatest(
    min_size, limits.for_noise * run_noise_scale, sqrt(limits.for_stalls ** 2 + doubt ** 2)
);

-- A level of few points has yet to show its stalls, which on new hosts may be others than before.
create macro analysis.level_doubt(limits, points) as
    least(limits.first_stall, analysis.most_first_stall())
    * sqrt(analysis.shortest_level() / points);

-- The limit against a level of so many points, which is itself unsure if they are few.
create macro analysis.limit_from_level(limits, min_size, run_noise_scale, points, doubt) as
    analysis.limit_size(
        limits,
        min_size,
        run_noise_scale * sqrt(1 + 1 / points),
        doubt + analysis.level_doubt(limits, points)
    );

-- One row per track and period of recent_points, counted back from its end, with its limits once
-- peers are allowed for (`adjusted`) and before (`plain`). `trimmed` points are left off each end.
create macro analysis.measure_spreads(residual_tracks, trimmed) as table
with periods as (
    select
        *,
        len(positions) - trimmed as end_step,
        unnest(range(
            greatest(ceil((end_step - trimmed) / analysis.recent_points())::integer, 1)
        )) as age,
        end_step - age * analysis.recent_points() as last_step,
        greatest(last_step - analysis.recent_points(), trimmed) + 1 as first_step,
        -- The oldest period is short, so it reaches into the next.
        least(first_step + analysis.recent_points() - 1, greatest(end_step, 0)) as last_sample
    from query_table(residual_tracks)
),

samples as (
    select
        *,
        residuals[first_step:last_sample] as sampled,
        plain_residuals[first_step:last_sample] as plain_sampled
    from periods
),

spreads as (
    select
        track, window_key, is_timed, confidence_sigma, age,
        if(first_step = trimmed + 1, 0, positions[first_step]) as from_position,
        if(age = 0, analysis.beyond(), positions[last_step + 1]) as next_position,
        least(end_step, analysis.recent_points()) as points,
        if(len(sampled) < analysis.young_points(), young_samples, len(sampled)) as samples,
        analysis.spread(sampled, young_noise) as adjusted,
        analysis.spread(plain_sampled, young_noise) as plain,
        case when age = 0
            then list_aggregate(plain_sampled, 'quantile_disc', [0.15, 0.3, 0.5, 0.7, 0.85])
        end as ladder
    from samples
),

suites as (
    select
        *,
        if(
            is_timed,
            greatest(
                least(
                    quantile_disc(plain.dip, analysis.first_stall_quantile()) over period,
                    analysis.most_first_stall()
                ),
                analysis.unseen_stall() / greatest(points, 1)
            ),
            0
        ) as first_stall,
        -- More tests get more chances to look bad.
        sqrt(
            ln(analysis.runs_per_false_failure() * count(*) over period)
            / ln(analysis.runs_per_false_failure() * analysis.usual_suite())
        ) * analysis.inflation(samples)
        * confidence_sigma / analysis.default_confidence_sigma() as strictness
    from spreads
    window period as (partition by window_key, is_timed, age)
)

select
    track, age, from_position, next_position, samples,
    analysis.run_limits(adjusted, first_stall, strictness) as adjusted,
    analysis.run_limits(plain, first_stall, strictness) as plain,
    points >= analysis.young_points() and list_max(analysis.differences(ladder))
    > greatest(
        analysis.two_speed_share() * (ladder[-1] - ladder[1]), analysis.least_labelled_size()
    ) as is_two_speed
from suites;

-- One row per track of `adjusted_tracks`, with its distance from `levels` at each step.
create macro analysis.measure_residuals(adjusted_tracks, levels, young_noises) as table
with fitted as (
    select track, analysis.level_at_each_step(level, first_step, next_step) as fitted
    from query_table(levels)
    group by track
)

select
    track, window_key, is_timed, confidence_sigma, positions, young_noise, young_samples,
    [score - fitted[step] for score, step in scores] as residuals,
    [score - fitted[step] for score, step in plain_scores] as plain_residuals
from query_table(adjusted_tracks)
inner join query_table(young_noises) using (track)
left join fitted using (track);
