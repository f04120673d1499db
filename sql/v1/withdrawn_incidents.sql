-- One row per incident that no longer stands, as it last stood. Its id is never used again, and it
-- returns under that id, with any ack, if its drop does.
select
    incident_id, project, previous_sha, commit_sha, runners, test_ids, worst_change_pct,
    withdrawn_at, withdrawn_reason as reason, merged_into
from store.incidents
where withdrawn_at is not null
