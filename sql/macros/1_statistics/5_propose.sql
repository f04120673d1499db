-- Proposing steps: a quick look at every point, which leaves few for the comparison.

create macro analysis.middle(a, b, c) as greatest(least(a, b), least(greatest(a, b), c));

-- One row per point of each track, with the total of the clipped scores before it, and before the
-- points at three distances on either side. Clipping to near a running median removes outliers and
-- leaves steps just as sharp. Totals are in whole millionths, so other tracks' share cancels
-- exactly. Unnesting keeps a track's points together and in order, so no window needs a sort.
create macro analysis.running_totals(tracks) as table
with points as (
    select
        track, points, step, score, spreads[(points - step) // analysis.period() + 1] as spread
    from (
        select
            track, spreads, len(scores)::integer as points,
            generate_subscripts(scores, 1)::integer as step, unnest(scores) as score
        from query_table(tracks)
    )
),

smoothed as (
    select
        *,
        if(
            step in (1, points), score,
            analysis.middle(lag(score) over (), score, lead(score) over ())
        ) as smooth
    from points
),

centred as (
    select
        *,
        smooth - lag(smooth) over () as jump,
        if(
            step between 3 and points - 2,
            analysis.middle(lag(smooth, 2) over (), smooth, lead(smooth, 2) over ()), smooth
        ) as centre
    from smoothed
),

totals as (
    select *, sum(clipped) over (rows unbounded preceding) as total_after
    from (
        select
            track, points, step, spread, jump,
            -- A point of a brief level is no outlier, or it would excuse that level.
            if(abs(smooth - centre) < analysis.brief_level_size(), score - smooth, 0) as stray,
            (1e6 * analysis.clamp(
                score,
                centre - analysis.clip_sigmas() * spread,
                centre + analysis.clip_sigmas() * spread
            ))::bigint::double as clipped
        from centred
    )
)

select
    *,
    lag(total, analysis.shortest_streak()) over () as near_before,
    lag(total, analysis.dozen()) over () as middle_before,
    lag(total, analysis.reach()) over () as far_before,
    lead(total_after, analysis.shortest_streak() - 1) over () as near_after,
    lead(total_after, analysis.dozen() - 1) over () as middle_after,
    lead(total_after, analysis.reach() - 1) over () as far_after
from (select * exclude (clipped), total_after - clipped as total from totals);

-- The difference, in standard errors, between the means of up to `width` points on either side of a
-- point, within a stretch. The first case is only a short cut, for whole sides.
create macro analysis.contrast(point, stretch, width, before, after) as abs(
    case
        when point.step between stretch.first_step + width and stretch.next_step - width
            then (after - 2 * point.total + before) / sqrt(2 * width)
        else (
            (if(point.step + width <= stretch.next_step, after, stretch.next_total) - point.total)
            / least(width, stretch.next_step - point.step)
            - (
                point.total - if(
                    point.step - width >= stretch.first_step, before, stretch.first_total
                )
            )
            / least(width, point.step - stretch.first_step)
        ) / sqrt(
            1 / least(width, stretch.next_step - point.step)
            + 1 / least(width, point.step - stretch.first_step)
        )
    end
) / (1e6 * point.spread);

-- One row per proposed step. Each stretch of a track is cut where the contrasts at three widths are
-- together strongest, until none stands out. A level too short for that is proposed by its jump.
create macro analysis.propose_steps(totals, ends) as table
with recursive whole as materialized (
    select track, 1 as first_step, points + 1 as next_step, first_total, next_total
    from query_table(ends)
),

-- Most points are in flat stretches, and need not be looked at in every round.
promising as materialized (
    select * exclude (points, jump, stray, total_after)
    from (select *, least(step - 1, points - step + 1) as room from query_table(totals))
    where room >= analysis.shortest_streak() and (room < analysis.dozen() or greatest(
        abs(near_after - 2 * total + near_before) / sqrt(2 * analysis.shortest_streak()),
        abs(middle_after - 2 * total + middle_before) / sqrt(2 * analysis.dozen()),
        if(
            room < analysis.reach(), 0,
            abs(far_after - 2 * total + far_before) / sqrt(2 * analysis.reach())
        )
    ) > 0.8e6 * analysis.proposal_sigmas() * spread)
),

stretches as (
    from whole
    union all
    (
        with contrasts as (
            select
                stretches.*, step, total,
                analysis.contrast(
                    point, stretches, analysis.shortest_streak(), near_before, near_after
                ) as near,
                analysis.contrast(point, stretches, analysis.dozen(), middle_before, middle_after)
                    as middle,
                analysis.contrast(point, stretches, analysis.reach(), far_before, far_after) as far
            from promising as point
            inner join stretches using (track)
            where least(step - first_step, next_step - step) >= analysis.shortest_streak()
        ),

        cuts as (
            select
                track, first_step, next_step, first_total, next_total,
                arg_max({step: step, total: total}, case
                    when greatest(near, middle, far) > analysis.proposal_sigmas()
                        then ((near * near + middle * middle + far * far)::float, -step)
                end) as cut
            from contrasts
            group by all
        )

        select
            track,
            unnest([first_step, cut.step]), unnest([cut.step, next_step]),
            unnest([first_total, cut.total]), unnest([cut.total, next_total])
        from cuts
        where cut is not null
    )
)

select track, first_step from stretches where first_step > 1
union
select track, step
from query_table(totals)
where
    abs(jump) > analysis.outlier_sigmas() * spread and step > 1 and points > 2
    and (step > points - 3 or abs(jump) > analysis.brief_level_size());
