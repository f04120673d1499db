-- What the ledger does not yet say about where each incident has been seen.
-- appended to store.incident_ledger
select incident_id, project, lane_key, test_id, metric, commit_ref, previous_ref
from members
except
select incident_id, project, lane_key, test_id, metric, commit_ref, previous_ref
from store.incident_ledger
