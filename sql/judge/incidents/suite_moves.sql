-- One row per suite-wide incident: how many of the tests on its anchor's runner moved around it.
-- Noisy ones take the suite's step a little off.
with tests as (
    select incident_id, series.test_id, min(findings.size) as size
    from (
        select incident_id, lane_key, position from members where is_anchor and is_suite_wide
    ) as anchors
    inner join analysis.summaries using (lane_key)
    inner join analysis.series using (series_key)
    left join findings
        on
            series.series_key = findings.series_key
            and abs(findings.position - anchors.position) <= analysis.suite_step_reach()
    where anchors.position between first_position + 1 and last_position
    group by incident_id, series.test_id
)

select
    incident_id,
    count(*) filter (size < 0) as slower,
    count(*) filter (size > 0) as faster,
    count(*) as suite_size
from tests
group by incident_id
