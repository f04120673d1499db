-- One row per move that is part of a drift. Steps fitted to a slope form a staircase whose treads
-- still slope the same way, steeply enough to account for a good part of each step.
with turns as (
    select *, lag(size, 1, 0) over (partition by track order by position) * size <= 0 as is_turn
    from moves
    where not (is_upheaval or is_slide)
),

stairs as (
    select *, sum(is_turn::integer) over (partition by track order by position) as staircase
    from turns
),

staircases as (
    select
        track,
        staircase,
        count(*) as steps,
        sign(min(size)) as way,
        min(previous_position) as tread_from,
        max(position) as tread_to,
        -- Long flats at either end would hide the slope between them.
        coalesce(
            analysis.flat_treads() * max(points_before) filter (not is_turn), analysis.beyond()
        ) as longest_tread
    from stairs
    group by track, staircase
),

treads as (
    select
        track, staircase, steps, way, points,
        analysis.moments(plain_scores[first_step:next_step - 1]) as plain,
        -- A drift of the whole suite looks like the host's, so the raw scores are tried as well.
        analysis.moments(like_scores.scores[first_step:next_step - 1]) as raw
    from (select track, plain_scores from peer_adjusted)
    inner join like_scores using (track)
    inner join track_levels using (track)
    inner join staircases using (track)
    where last_position >= tread_from and first_position <= tread_to and points <= longest_tread
),

sums as (
    select
        track, staircase, steps, way,
        sum(points - 1) - 1 as freedom,
        sum(plain.stepped) as stepped,
        unnest([sum(plain.crossed), sum(raw.crossed)]) as crossed,
        unnest([sum(plain.scored), sum(raw.scored)]) as scored
    from treads
    group by track, staircase, steps, way
),

slopes as (
    select track, staircase, max(way * crossed / stepped) as steepness
    from sums
    where
        freedom > analysis.shortest_level()
        and way * crossed / stepped > greatest(analysis.drift_sigmas() - steps, 1)
        * analysis.slope_error(stepped, crossed, scored, freedom)
    group by track, staircase
),

judged as (
    select
        track, window_key, position, size,
        steepness * least(
            (points_before + points_after) / 2,
            analysis.flat_treads() * least(points_before, points_after),
            analysis.reach()
        ) >= analysis.drift_share() * abs(size) as is_gradual
    from stairs
    left join slopes using (track, staircase)
)

-- Where many tests step together, those in which the slope shows speak for the rest.
select track, position
from judged
window crowd as (partition by window_key, position, sign(size))
qualify
    is_gradual
    or count(*) filter (is_gradual) over crowd
    >= analysis.drift_share() * greatest(analysis.smallest_suite(), count(*) over crowd)
