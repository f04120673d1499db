-- Testing proposed steps, each on the points within reach of it and between its neighbours.

-- One row per suite: how far its levels wander. With independent runs, means of a dozen points
-- would differ only as much as the noise of single points implies.
create macro analysis.measure_wander(tracks, totals) as table
with contrasts as (
    select
        track,
        noise,
        case when step - 1 between analysis.middle_scale() and points - analysis.middle_scale() then
            (middle_after - 2 * total + middle_before) / noise / sqrt(2 * analysis.middle_scale())
        end as z
    from query_table(totals)
    semi join (from query_table(tracks) where can_wander) using (track)
    where step % analysis.wander_stride() = 1
),

scatters as (
    select
        track,
        median(noise) / 1e6 as noise,
        -- A steady slope is no wander, but only a long track can tell the two apart.
        if(count(z) >= analysis.middle_scale(), mad(z), median(abs(z))) / 0.6745 as excess
    from contrasts
    group by track
)

select
    window_key,
    can_wander,
    -- A history too short to tell is taken to wander.
    coalesce(median(excess), analysis.full_wander()) as suite_excess,
    analysis.clamp(
        (suite_excess - analysis.wander_onset())
        / (analysis.full_wander() - analysis.wander_onset()),
        0,
        1
    ) as wandering,
    wandering * least(
        analysis.wander_margin() * suite_excess * median(noise)
        * sqrt(2 / analysis.middle_scale()),
        analysis.most_wander()
    ) as wander
from scatters
inner join query_table(tracks) using (track)
group by window_key, can_wander;

-- How many of the scores are past the midpoint, on the way from `other` to `level`.
create macro analysis.count_nearer(scores, level, other) as
    len([1 for each in scores if (each - other) / (level - other) > 0.5]);

-- How surely `inside`, the points at `level`, are more than a streak of noise such as that of
-- `outside`, the points at the `other` level.
create macro analysis.streak_strength(inside, level, outside, other) as
    len(inside) * analysis.divergence(
        analysis.count_nearer(inside, level, other) / len(inside),
        (analysis.count_nearer(outside, level, other) + 0.5) / (len(outside) + 1)
    );

-- The rows of `starts` that are fixed or pass every test, with their evidence. The weakest of
-- neighbouring failures goes first, and the others are tried again without it.
create macro analysis.keep_credible_steps(starts, evidence) as table
with recursive rounds as (
    select
        track, first_step, is_fixed, total, far_before, far_after,
        null::double as sigma, null::double as noise, false as is_settled
    from query_table(starts)
    union all
    (
        with reaches as (
            select
                track, first_step, is_fixed, total, far_before, far_after,
                greatest(lag(first_step) over series, first_step - analysis.reach(), 1) as first,
                least(lead(first_step) over series, first_step + analysis.reach()) - 1 as last,
                lag(total) over series as previous_total,
                lead(total) over series as next_total
            from rounds
            where not is_settled
            window series as (partition by track order by first_step)
        ),

        sides as (
            select
                track, first_step, min_size, confidence_sigma, streak_evidence, wander, wandering,
                scores[first:first_step - 1] as before,
                scores[first_step:last] as after,
                list_median(before) as level_before,
                list_median(after) as level_after,
                level_after - level_before as size,
                if(len(before) = analysis.reach(), far_before, previous_total) as total_before,
                if(len(after) = analysis.reach(), far_after, coalesce(next_total, last_total))
                    as total_after,
                ((total_after - total) / len(after) - (total - total_before) / len(before)) / 1e6
                    as contrast,
                list_median(plain_scores[first_step:last])
                - list_median(plain_scores[first:first_step - 1]) as plain_size
            from query_table(evidence)
            inner join (from reaches where not is_fixed) using (track)
        ),

        noises as (
            select
                *,
                analysis.list_noise(
                    [each - level_before for each in before]
                    || [each - level_after for each in after],
                    0
                ) as noise,
                -- Welch's test: a level that is noisier than its neighbour is that much less sure.
                greatest(
                    greatest(noise, analysis.list_noise(before, level_before)) ** 2 / len(before)
                    + greatest(noise, analysis.list_noise(after, level_after)) ** 2 / len(after),
                    wandering * analysis.lasting_variance() * noise ** 2
                ) * analysis.clipped_share() ** 2
                * (1 + (2 * analysis.shortest_level() / (len(before) + len(after))) ** 2) ** 2
                    as variance
            from sides
        ),

        tested as (
            select
                track, first_step, noise,
                abs(contrast) / sqrt(variance + wander ** 2) as sigma,
                -- Welch's, streak, size and own share, each scaled so that 1 just passes.
                case when size = 0 then 0 else least(
                    sigma / confidence_sigma,
                    sqrt(
                        if(
                            len(after) <= len(before),
                            analysis.streak_strength(after, level_after, before, level_before),
                            analysis.streak_strength(before, level_before, after, level_after)
                        ) / streak_evidence
                    ),
                    abs(size) / min_size,
                    1 + plain_size / size - analysis.own_share()
                ) end::float as margin
            from noises
        )

        select
            track, first_step, is_fixed, total, far_before, far_after, sigma, noise,
            coalesce(min(margin) over (partition by track), 1) >= 1
        from reaches
        left join tested using (track, first_step)
        window series as (partition by track order by first_step)
        qualify
            is_fixed
            or margin >= 1
            or margin >= lag(margin) over series
            or margin > lead(margin) over series
    )
)

select track, first_step, is_fixed, sigma, noise from rounds where is_settled;
