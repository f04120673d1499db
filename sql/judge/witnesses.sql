-- One row per incident that other runners measured too and saw nothing of.
with hit as (
    select incident_id, project, lane_key, test_id, metric, previous_order, commit_order
    from incident_members
    inner join findings using (series_key, position)
),

spans as (
    select series_key, first.commit_order as first_order, last.commit_order as last_order
    from analysis.summaries
    inner join analysis.slots as first on summaries.lane_key = first.lane_key and first_position = first.position
    inner join analysis.slots as last on summaries.lane_key = last.lane_key and last_position = last.position
),

-- The other runners that measured the same tests on both sides of the change.
bystanders as (
    select distinct incident_id, series.lane_key, runner, series_key, previous_order, commit_order
    from hit
    inner join analysis.series using (project, test_id, metric)
    inner join spans using (series_key)
    where first_order <= previous_order and last_order >= commit_order
),

unmoved as (
    select incident_id, bystanders.runner
    from bystanders
    anti join hit using (incident_id, lane_key)
    left join findings
        on
            bystanders.series_key = findings.series_key
            and size < 0
            and findings.commit_order >= bystanders.previous_order - 1
            and findings.previous_order <= bystanders.commit_order + 1
    group by all
    having count(findings.series_key) <= count(*) / 10
)

select incident_id, string_agg(runner, ' and ' order by runner) as unmoved_runners
from unmoved
group by incident_id
