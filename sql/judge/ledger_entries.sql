-- What the ledger does not yet say about where each incident has been seen.
-- appended to store.incident_ledger
select incident_id, project, lane_key, test_id, metric, commit_ref, previous_ref
from incident_members
inner join findings using (series_key, position)
except
select incident_id, project, lane_key, test_id, metric, commit_ref, previous_ref
from store.incident_ledger
