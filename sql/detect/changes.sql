-- One row per change of level, either way, marked when it is a drift's or the whole suite's.
-- kept
with suites as (
    select lane_key, position, tests
    from (select slot, count(*) as tests from scores where is_voter and step > 1 group by slot)
    inner join batch_slots using (slot)
),

crowds as (
    select lane_key, position, count(*) as movers, bool_or(is_upheaval) as is_upheaval
    from moves
    semi join (from subjects where is_voter) using (series_key)
    where points_after >= (select min(min_points) from subjects) or is_upheaval
    group by all
),

suite_steps as (
    select lane_key, position
    from rough_levels
    inner join batch_slots on first_slot = slot
    where series_key < 0 and not is_fixed
),

-- A modest step of the whole suite shows in its quietest tests only, but moves its median.
suite_wide as (
    select lane_key, position
    from crowds
    inner join suites using (lane_key, position)
    where is_upheaval or (tests >= analysis.smallest_suite() and movers > tests / 2)
    union
    select lane_key, suite_steps.position
    from suite_steps
    inner join crowds using (lane_key)
    inner join suites on crowds.lane_key = suites.lane_key and crowds.position = suites.position
    where abs(crowds.position - suite_steps.position) <= 2 and movers > tests / 4
)

select
    moves.* exclude (first_step),
    drifts.position is not null as is_gradual,
    exists (
        select 1
        from suite_wide
        where suite_wide.lane_key = moves.lane_key and abs(suite_wide.position - moves.position) <= 2
    ) and (is_upheaval or points_after >= min_points) as is_suite_wide
from moves
inner join (select series_key, min_points from subjects) using (series_key)
left join drifts using (series_key, position)
