-- One row per commit at which most of a lane's suite changed level.
with suites as (
    select lane_key, position, tests
    from (select slot, count(*) as tests from scores where is_voter and step > 1 group by slot)
    inner join batch_slots using (slot)
),

movers as (
    select
        moves.lane_key,
        position,
        bool_or(is_upheaval) as is_upheaval,
        count(*) filter (size > 0) as risen,
        count(*) filter (size < 0) as fallen
    from moves
    inner join subjects using (series_key)
    where is_upheaval or (is_voter and points_after >= min_points)
    group by moves.lane_key, position
),

-- Noisy tests may place one event a few commits apart.
crowds as (
    select
        lane_key,
        position,
        is_upheaval,
        risen + fallen = max(risen + fallen) over nearby as is_peak,
        sum(risen) over nearby / tests as risen_share,
        sum(fallen) over nearby / tests as fallen_share,
        tests
    from movers
    inner join suites using (lane_key, position)
    window nearby as (
        partition by lane_key order by position range between 3 preceding and 3 following
    )
),

host_steps as (
    select lane_key, position
    from rough_levels
    inner join batch_slots on first_slot = slot
    where series_key < 0 and not is_fixed
)

select lane_key, position
from crowds
where
    is_upheaval
    or is_peak and tests >= analysis.smallest_suite() and risen_share + fallen_share > case
        -- A modest step of the whole suite shows in its quietest tests only, but moves its median.
        when exists (
            select 1
            from host_steps
            where
                host_steps.lane_key = crowds.lane_key
                and abs(host_steps.position - crowds.position) <= 3
        ) then 1 / 4
        -- On noisy hosts it may pass for one of them, and leave the tests that differ most from it.
        when least(risen_share, fallen_share) > 0.12 then 1 / 3
        else 1 / 2
    end
