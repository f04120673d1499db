-- One row per incident that no longer stands, so that its address still answers.
select incident_id, project, test_ids, withdrawn_at, reason, merged_into from v1.withdrawn_incidents
