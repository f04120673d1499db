-- One row per move that is part of a drift. Steps fitted to a slope form a staircase whose treads
-- still slope the same way, steeply enough to account for a good part of each step.
with turns as (
    select
        *,
        coalesce(sign(size) != sign(lag(size) over (partition by series_key order by position)), true) as is_turn
    from moves
    where not is_upheaval
),

stairs as (
    select *, sum(is_turn::integer) over (partition by series_key order by position) as staircase
    from turns
),

staircases as (
    select
        series_key,
        staircase,
        sign(min(size)) as way,
        -- The flat stretches at either end would hide the slope, so they count only for a lone step.
        if(count(*) = 1, min(previous_position), min(position)) as tread_from,
        if(count(*) = 1, max(position), max(previous_position)) as tread_to
    from stairs
    group by all
),

treads as (
    select
        staircases.series_key,
        staircase,
        way,
        sum(points - 1) - 1 as freedom,
        sum(step_moment) as steps,
        -- A drift of the whole suite looks like the host's, so the raw scores are tried as well.
        unnest([sum(cross_moment), sum(raw_cross_moment)]) as crossed,
        unnest([sum(score_moment), sum(raw_score_moment)]) as scored
    from staircases
    inner join segments
        on
            staircases.series_key = segments.series_key
            and last_position >= tread_from
            and first_position <= tread_to
    group by staircases.series_key, staircase, way
),

slopes as (
    select series_key, staircase, max(way * crossed / steps) as steepness
    from treads
    where
        freedom >= 6
        and way * crossed > 3.5 * sqrt(steps * greatest(scored - crossed ** 2 / steps, 1e-12) / freedom)
    group by all
)

select series_key, position
from stairs
inner join slopes using (series_key, staircase)
where
    steepness * least((points_before + points_after) / 2, 1.5 * least(points_before, points_after))
    >= abs(size) / 3
