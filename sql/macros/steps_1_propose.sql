-- Proposing steps.

create macro analysis.sorted_triple(a, b, c) as {
    low: least(a, b, c),
    middle: greatest(least(a, b), least(greatest(a, b), c)),
    high: greatest(a, b, c)
};

-- The middle point, held between the third and fourth of the sorted triples on either side.
create macro analysis.median_of_seven(a, point, b) as least(
    greatest(point, least(a.high, b.high, greatest(a.low, b.middle), greatest(a.middle, b.low))),
    greatest(a.low, b.low, least(a.middle, b.high), least(a.high, b.middle))
);

-- One row per point of each track long enough for two levels, with its local noise, and its score
-- clipped to near the running median. That removes stalls and leaves steps just as sharp.
-- Unnesting keeps a track's points together and in order, so the windows here need no sort.
create macro analysis.clip_stalls(tracks) as table
with long as materialized (
    select
        track, scores, analysis.differences(scores) as differences,
        greatest(len(scores) // analysis.reach(), 1) as blocks
    from query_table(tracks)
    where len(scores) >= 2 * analysis.shortest_level()
),

blocks as (
    select
        track,
        block,
        differences[greatest(stop - analysis.reach(), 1):if(block = blocks, -1, stop - 1)]
            as differences
    from (
        select *, unnest(range(1, blocks + 1)) as block, block * analysis.reach() as stop from long
    )
),

noises as (
    select track, list(analysis.difference_noise(differences) order by block) as block_noises
    from blocks
    group by track
),

listed as materialized (
    select
        track, scores,
        len(scores) as points,
        list_median(scores[:7]) as first_centre,
        list_median(scores[-7:]) as last_centre,
        [block_noises[least((step - 1) // analysis.reach() + 1, blocks)] for _, step in scores]
            as noises
    from long
    inner join noises using (track)
),

points as (
    select
        track, points, first_centre, last_centre,
        generate_subscripts(scores, 1) as step, unnest(scores) as score, unnest(noises) as noise
    from listed
),

neighbours as (
    select
        *,
        lag(score, 1) over () as before_1,
        lag(score, 2) over () as before_2,
        lag(score, 3) over () as before_3,
        lead(score, 1) over () as after_1,
        lead(score, 2) over () as after_2,
        lead(score, 3) over () as after_3
    from points
),

centred as (
    select
        *,
        analysis.sorted_triple(before_1, before_2, before_3) as before,
        analysis.sorted_triple(after_1, after_2, after_3) as after
    from neighbours
)

select
    track, points, step, noise,
    analysis.clamp(
        score, centre - analysis.clip_sigmas() * noise, centre + analysis.clip_sigmas() * noise
    ) as score
from (
    select
        *,
        case
            when step <= 3 then first_centre
            when step > points - 3 then last_centre
            else analysis.median_of_seven(before, score, after)
        end as centre
    from centred
);

-- One row per point, with the total of the clipped scores before it, and before the points at three
-- distances on either side. All are in whole millionths, so other tracks' share cancels exactly.
create macro analysis.running_totals(tracks) as table
with points as (
    select
        track, points, step,
        (1e6 * noise)::bigint::double as noise, (1e6 * score)::bigint::double as score
    from analysis.clip_stalls(tracks)
),

totals as (
    select *, total_after - score as total
    from (select *, sum(score) over (rows unbounded preceding) as total_after from points)
)

select
    * exclude (score),
    lag(total, analysis.shortest_level()) over () as near_before,
    lag(total, analysis.middle_scale()) over () as middle_before,
    lag(total, analysis.reach()) over () as far_before,
    lead(total_after, analysis.shortest_level() - 1) over () as near_after,
    lead(total_after, analysis.middle_scale() - 1) over () as middle_after,
    lead(total_after, analysis.reach() - 1) over () as far_after
from totals;

-- The difference, in standard errors, between the means of up to `width` points on either side of a
-- point, within a stretch. The first case is only a short cut, for whole sides.
create macro analysis.contrast(point, stretch, width, before, after) as abs(
    case
        when point.step between stretch.first_step + width and stretch.next_step - width
            then (after - 2 * point.total + before) / sqrt(2 * width)
        else (
            if(
                point.step + width <= stretch.next_step,
                (after - point.total) / width,
                (stretch.next_total - point.total) / (stretch.next_step - point.step)
            ) - if(
                point.step - width >= stretch.first_step,
                (point.total - before) / width,
                (point.total - stretch.first_total) / (point.step - stretch.first_step)
            )
        ) / sqrt(
            1 / least(width, stretch.next_step - point.step)
            + 1 / least(width, point.step - stretch.first_step)
        )
    end
) / point.noise;

-- That contrast at each of the three widths.
create macro analysis.contrasts(point, stretch) as {
    near: analysis.contrast(
        point, stretch, analysis.shortest_level(), point.near_before, point.near_after
    ),
    middle: analysis.contrast(
        point, stretch, analysis.middle_scale(), point.middle_before, point.middle_after
    ),
    far: analysis.contrast(point, stretch, analysis.reach(), point.far_before, point.far_after)
};

-- One row per start of an era or proposed step. Each stretch of a track is cut where the three
-- contrasts are together strongest, until none is left that stands out of the noise.
create macro analysis.propose_steps(eras, totals) as table
with recursive whole as materialized (
    select
        eras.track, first_step, next_step,
        sum(total) filter (step = first_step) as first_total,
        sum(total_after) filter (step = next_step - 1) as next_total
    from query_table(totals)
    inner join query_table(eras) as eras using (track)
    where step in (first_step, next_step - 1)
    group by all
),

-- Most points are in flat stretches, and need not be looked at in every round.
promising as materialized (
    select * exclude (near, middle, far)
    from (
        select point.*, unnest(analysis.contrasts(point, whole))
        from query_table(totals) as point
        inner join whole using (track)
        where
            step between first_step + analysis.shortest_level()
            and next_step - analysis.shortest_level()
    )
    where
        greatest(near, middle, far) > sqrt(analysis.promising_share()) * analysis.proposal_sigmas()
),

stretches as (
    from whole
    union all
    (
        with contrasts as (
            select stretches.*, step, total, unnest(analysis.contrasts(point, stretches))
            from promising as point
            inner join stretches using (track)
            where
                step between first_step + analysis.shortest_level()
                and next_step - analysis.shortest_level()
        ),

        cuts as (
            select
                track, first_step, next_step, first_total, next_total,
                arg_max(
                    {step: step, total: total},
                    ((near * near + middle * middle + far * far)::float, -step)
                ) as cut
            from contrasts
            where greatest(near, middle, far) > analysis.proposal_sigmas()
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
