-- One row per drop on an incident's record: where it lies now or, if it is lost, last lay. A test
-- is named as its run named it, so that no alias can part a drop from its record.
-- stored as store.incident_ledger
-- needs records
with results as (
    select series_key, members.position, run_key, test_key
    from members
    inner join analysis.runner_tests using (runner_key, series_key)
    inner join analysis.commit_runs
        on members.runner_key = commit_runs.runner_key and step_position = commit_runs.position
),

printed as (
    select series_key, position, min(test_id) as printed_id
    from store.measurements
    inner join results using (run_key, test_key)
    inner join store.tests using (test_key)
    group by all
)

select
    incident_id, members.project, members.runner_key,
    coalesce(printed_id, members.test_id) as test_id,
    members.metric, commit_ref, previous_ref, measured_at, min_change_pct, confidence_sigma
from members
inner join analysis.series using (series_key)
left join printed using (series_key, position)
union all by name
select * from store.incident_ledger
where
    rowid not in (
        select entry from matches
        union all
        select entry from recorded_drops inner join held_drops using (series_key)
        where held_by = incident_id
    )
    and incident_id not in (select incident_id from records where merged_into is not null)
