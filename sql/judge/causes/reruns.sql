-- One row per incident and commit beside it that was measured more than once, where most of the
-- tests agree on what the repeats show. Either the same commit `turned_slow`, or the commit before
-- the drop `stayed_fast` after a later one had been slow.
with repeated as (
    select
        incident_id, lane_key, position, commit_ref, run_key, run_at, after_at,
        position = before_position as is_before
    from flanks
    inner join analysis.runs using (lane_key)
    where
        is_on_trend and pr is null
        and position in (before_position, after_position) and run_at is not null
    qualify count(*) over (partition by incident_id, lane_key, position) > 1
),

drops as (
    select
        incident_id,
        series_key,
        previous_position,
        if(higher_is_better, 1, -1) as direction,
        direction * (level_before + level_after) / 2 as midpoint
    from members
    where is_counted and (incident_id, lane_key) in (select (incident_id, lane_key) from repeated)
),

-- A test with two speeds, or on a restless host, is past the midpoint now and then in any case.
limits as (
    select
        incident_id, series_key, direction, midpoint,
        least(midpoint, min(direction * value)) as slow_limit
    from drops
    left join analysis.points using (series_key)
    where
        position between previous_position - 2 * analysis.nearby_commits()
        and previous_position - 1
    group by incident_id, series_key, direction, midpoint
),

readings as (
    select
        repeated.*,
        series_key,
        direction * value > midpoint as is_fast,
        direction * value < slow_limit as is_slow
    from repeated
    inner join store.measurements using (run_key)
    inner join analysis.tests using (test_key)
    inner join limits using (incident_id, series_key)
    where value is not null
),

tests as (
    select
        incident_id,
        commit_ref,
        min(run_at) filter (is_slow) as slow_at,
        max(run_at) filter (is_fast) as fast_at,
        coalesce(fast_at < slow_at, false) as turned_slow,
        coalesce(bool_and(is_before and is_fast) and fast_at > max(after_at), false) as stayed_fast
    from readings
    group by incident_id, commit_ref, series_key
)

select
    incident_id,
    commit_ref,
    count(*) filter (turned_slow) > any_value(drops) / 2 as turned_slow,
    min(slow_at) filter (tests.turned_slow) as slow_at,
    max(fast_at) as fast_at
from tests
inner join (select incident_id, drops from incident_sizes) using (incident_id)
group by incident_id, commit_ref
having
    greatest(count(*) filter (tests.turned_slow), count(*) filter (stayed_fast))
    > any_value(drops) / 2
