-- Proposing steps.

-- The running median of seven, from the fourth point to the fourth last. It is the middle point,
-- held between the third and fourth of the sorted triples on either side, which needs no sort.
create macro analysis.running_medians(tracks) as table
with triples as materialized (
    select
        track,
        scores,
        [least(scores[i], scores[i + 1], scores[i + 2]) for i in range(1, len(scores) - 1)] as low,
        [
            greatest(
                least(scores[i], scores[i + 1]),
                least(greatest(scores[i], scores[i + 1]), scores[i + 2])
            )
            for i in range(1, len(scores) - 1)
        ] as middle,
        [greatest(scores[i], scores[i + 1], scores[i + 2]) for i in range(1, len(scores) - 1)]
            as high
    from query_table(tracks)
)

select
    track,
    [
        least(
            greatest(
                scores[i + 3],
                least(
                    high[i], high[i + 4],
                    greatest(low[i], middle[i + 4]), greatest(middle[i], low[i + 4])
                )
            ),
            greatest(
                low[i], low[i + 4], least(middle[i], high[i + 4]), least(high[i], middle[i + 4])
            )
        )
        for i in range(1, len(scores) - 5)
    ] as medians
from triples;

-- One row per track long enough for two levels, with each point's local noise, and its scores
-- clipped to near their running median. That removes stalls and leaves steps just as sharp.
create macro analysis.clip_stalls(tracks) as table
with long as (
    select track, scores, greatest(len(scores) // analysis.reach(), 1) as blocks
    from query_table(tracks)
    where len(scores) >= 2 * analysis.shortest_level()
),

blocks as (
    select
        track,
        block,
        analysis.differences(scores[greatest(start, 1):if(block = blocks, -1, stop)])
            as differences
    from (
        select
            *,
            unnest(range(1, blocks + 1)) as block,
            block * analysis.reach() as stop,
            stop - analysis.reach() as start
        from long
    )
),

noises as (
    select track, list(analysis.difference_noise(differences) order by block) as block_noises
    from blocks
    group by track
),

smoothed as materialized (
    select
        track,
        scores,
        [block_noises[least((step - 1) // analysis.reach() + 1, blocks)] for _, step in scores]
            as noises,
        repeat(medians[:1], 3) || medians || repeat(medians[-1:], 3) as centres
    from long
    inner join noises using (track)
    inner join analysis.running_medians('long') using (track)
)

select
    track,
    noises,
    [
        least(
            greatest(score, centres[step] - analysis.clip_sigmas() * noises[step]),
            centres[step] + analysis.clip_sigmas() * noises[step]
        )
        for score, step in scores
    ] as clipped
from smoothed;

-- One row per point, with the total of the clipped scores before it, and before the points at three
-- distances on either side. Unnesting keeps a track's points together and in order, so these
-- windows need no sort. Totals are integers, so other tracks' share of them cancels exactly.
create macro analysis.running_totals(clipped_tracks) as table
with points as (
    select
        track,
        len(clipped) as points,
        generate_subscripts(clipped, 1) as step,
        (1e6 * unnest(noises))::bigint as noise,
        (1e6 * unnest(clipped))::bigint as score
    from query_table(clipped_tracks)
),

totals as (
    select *, (sum(score) over (rows unbounded preceding))::bigint - score as total from points
)

select
    *,
    lag(total, analysis.shortest_level()) over () as near_before,
    lag(total, analysis.middle_scale()) over () as middle_before,
    lag(total, analysis.reach()) over () as far_before,
    lead(total + score, analysis.shortest_level() - 1) over () as near_after,
    lead(total + score, analysis.middle_scale() - 1) over () as middle_after,
    lead(total + score, analysis.reach() - 1) over () as far_after
from totals;

-- The squared difference, in standard errors, between the means of up to `width` points on either
-- side of a point, within a stretch.
create macro analysis.squared_contrast(point, stretch, width, before, after) as (
    if(
        point.step + width <= stretch.next_step,
        (after - point.total) / width,
        (stretch.next_total - point.total) / (stretch.next_step - point.step)
    ) - if(
        point.step - width >= stretch.first_step,
        (point.total - before) / width,
        (point.total - stretch.first_total) / (point.step - stretch.first_step)
    )
) ** 2 / (
    1 / least(width, stretch.next_step - point.step)
    + 1 / least(width, point.step - stretch.first_step)
) / point.noise ** 2;

-- That contrast at each of the three widths.
create macro analysis.squared_contrasts(point, stretch) as {
    near: analysis.squared_contrast(
        point, stretch, analysis.shortest_level(), point.near_before, point.near_after
    ),
    middle: analysis.squared_contrast(
        point, stretch, analysis.middle_scale(), point.middle_before, point.middle_after
    ),
    far: analysis.squared_contrast(
        point, stretch, analysis.reach(), point.far_before, point.far_after
    )
};

-- One row per start of an era or proposed step. Each stretch of a track is cut where the three
-- contrasts are together strongest, until none is left that stands out of the noise.
create macro analysis.propose_steps(eras, totals) as table
with recursive whole as materialized (
    select
        eras.track, first_step, next_step,
        sum(total) filter (step = first_step)::bigint as first_total,
        sum(total + score) filter (step = next_step - 1)::bigint as next_total
    from query_table(totals)
    inner join query_table(eras) as eras using (track)
    where step in (first_step, next_step - 1)
    group by all
),

-- Most points are in flat stretches, and need not be looked at in every round.
promising as materialized (
    select * exclude (near, middle, far)
    from (
        select point.*, unnest(analysis.squared_contrasts(point, whole))
        from query_table(totals) as point
        inner join whole using (track)
        where
            step between first_step + analysis.shortest_level()
            and next_step - analysis.shortest_level()
    )
    where greatest(near, middle, far) > analysis.promising_share() * analysis.proposal_sigmas() ** 2
),

stretches as (
    from whole
    union all
    (
        with contrasts as (
            select stretches.*, step, total, unnest(analysis.squared_contrasts(point, stretches))
            from promising as point
            inner join stretches using (track)
            where
                step between first_step + analysis.shortest_level()
                and next_step - analysis.shortest_level()
        ),

        cuts as (
            select
                track, first_step, next_step, first_total, next_total,
                arg_max({step: step, total: total}, ((near + middle + far)::float, -step)) as cut
            from contrasts
            where greatest(near, middle, far) > analysis.proposal_sigmas() ** 2
            group by all
        )

        select
            track,
            unnest([first_step, cut.step]),
            unnest([cut.step, next_step]),
            unnest([first_total, cut.total]),
            unnest([cut.total, next_total])
        from cuts
    )
)

select distinct track, first_step from stretches;
