-- One row per move that is part of a drift. Steps fitted to a slope form a staircase whose treads
-- still slope the same way, steeply enough to account for a good part of each step.
with turns as (
    select
        *,
        lag(size, 1, 0) over (partition by series_key order by position) * size <= 0 as is_turn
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
        count(*) as steps,
        sign(min(size)) as way,
        min(previous_position) as tread_from,
        max(position) as tread_to,
        -- Long flats at either end would hide the slope between them.
        coalesce(2 * max(points_before) filter (not is_turn), analysis.beyond()) as longest_tread
    from stairs
    group by series_key, staircase
),

treads as (
    select
        series_key,
        staircase,
        steps,
        way,
        sum(points - 1) - 1 as freedom,
        sum(step_moment) as stepped,
        -- A drift of the whole suite looks like the host's, so the raw scores are tried as well.
        unnest([sum(cross_moment), sum(raw_cross_moment)]) as crossed,
        unnest([sum(score_moment), sum(raw_score_moment)]) as scored
    from segments
    inner join staircases using (series_key)
    where last_position >= tread_from and first_position <= tread_to and points <= longest_tread
    group by series_key, staircase, steps, way
),

-- The more steps go one way, the less evidence it takes that they are one slope.
slopes as (
    select series_key, staircase, max(way * crossed / stepped) as steepness
    from treads
    where
        freedom >= 6
        and way * crossed
        > greatest(4.5 - steps, 1)
        * sqrt(stepped * greatest(scored - crossed ** 2 / stepped, 1e-12) / freedom)
    group by series_key, staircase
),

judged as (
    select
        series_key,
        lane_key,
        position,
        size,
        steepness
        * least((points_before + points_after) / 2, 2 * least(points_before, points_after))
        >= abs(size) / 3 as is_gradual
    from stairs
    left join slopes using (series_key, staircase)
)

-- Where many tests step together, those in which the slope shows speak for the rest.
select series_key, position
from judged
window crowd as (partition by lane_key, position, sign(size))
qualify
    is_gradual
    or count(*) filter (is_gradual) over crowd >= greatest(3, count(*) over crowd / 3)
