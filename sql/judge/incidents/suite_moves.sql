-- One row per suite-wide incident: how many of the tests on its anchor's runner dropped as part of
-- it, and how many rose around it. Noisy ones take the suite's step a little off.
with anchors as (
    select incident_id, lane_key, position from members where is_anchor and is_suite_wide
),

tests as (
    select
        incident_id,
        series.test_id,
        count(members.series_key) > 0 as is_slower,
        count(rises.series_key) > 0 and not is_slower as is_faster
    from anchors
    inner join analysis.summaries using (lane_key)
    inner join analysis.series using (series_key)
    left join members using (incident_id, series_key)
    left join (from findings where size > 0) as rises
        on
            series.series_key = rises.series_key
            and abs(rises.position - anchors.position) <= if(
                rises.change_pct < analysis.settled_step_sigma() * rises.noise_pct,
                analysis.suite_step_reach(),
                0
            )
    where anchors.position between first_position + 1 and last_position
    group by incident_id, series.test_id
)

select
    incident_id,
    count(*) filter (is_slower) as slower,
    count(*) filter (is_faster) as faster,
    count(*) as suite_size
from tests
group by incident_id
