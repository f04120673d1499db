-- The incident that issue $number of $repository is about. One whose project is named otherwise
-- counts if no project has the repository's name.
select distinct incident_id, incidents.test_ids
from store.deliveries
inner join v1.events using (event_id)
inner join v1.incidents using (incident_id)
where
    number = $number
    and (
        target = 'github-issue ' || $repository
        or target = 'github-issue'
        and (incidents.project = $repository or $repository not in (select project from v1.runs))
    )
