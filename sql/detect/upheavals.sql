-- At most one row per lane: a commit, too recent to be confirmed, since which many tests have moved
-- far in both directions. A slow host moves them all one way, so this is provisionally new hardware.
with ends as (
    select lane_key, max(position) as last_position from scores group by lane_key
),

recent as (
    select series_key, lane_key, position, score, difference, position > last_position - 3 as is_new
    from scores
    inner join ends using (lane_key)
    where is_voter and position > last_position - 40
),

usual as (
    select series_key, analysis.robust_sd(difference) as wobble, arg_max(score, position) as latest
    from recent
    group by series_key
),

moves as (
    select
        lane_key,
        position,
        -- With too few points to know the wobble, only the size can tell.
        greatest(0.08, if(points > 5, 3 * wobble, 0)) as far,
        difference > far and latest - (score - difference) > far as rose,
        difference < -far and latest - (score - difference) < -far as fell
    from recent
    inner join usual using (series_key)
    inner join (select series_key, points from subjects) using (series_key)
    where is_new and difference is not null
),

shares as (
    select lane_key, position, avg(rose::integer) as risen, avg(fell::integer) as fallen
    from moves
    group by all
    having count(*) >= analysis.smallest_suite()
)

select lane_key, arg_max(position, (risen + fallen, position)) as position
from shares
where least(risen, fallen) >= 0.1 and risen + fallen >= 0.5
group by lane_key
