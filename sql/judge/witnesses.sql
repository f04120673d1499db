-- One row per incident that other runners measured too, and saw nothing of.
with bystanders as (
    select distinct
        incident_id, series.lane_key, series.runner, series.series_key, previous_order, commit_order
    from members
    inner join analysis.series using (project, test_id, metric)
    inner join spans on series.series_key = spans.series_key
    where
        first_order <= previous_order
        and last_order >= commit_order
        -- A level that restarts there cannot show whether it moved.
        and not exists (
            select 1
            from analysis.restarts
            inner join analysis.slots using (lane_key, position)
            where
                lane_key = series.lane_key
                and slots.commit_order between members.previous_order + 1 and members.commit_order
        )
),

unmoved as (
    select incident_id, bystanders.runner
    from bystanders
    anti join members using (incident_id, runner)
    left join findings
        on
            bystanders.series_key = findings.series_key
            and size < 0
            and findings.commit_order >= bystanders.previous_order - 1
            and findings.previous_order <= bystanders.commit_order + 1
    group by incident_id, bystanders.runner
    having count(findings.series_key) <= count(*) / 10
)

select incident_id, list(runner order by runner) as unmoved_runners
from unmoved
group by incident_id
