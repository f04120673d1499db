-- The incidents that a sync announces if they were not in this list before it, worst first.
select incident_id, project, commit_sha, runners, test_ids, worst_change_pct
from v1.incidents
where verdict = 'persistent' and status = 'open'
order by worst_change_pct, incident_id
