-- The incidents that a sync announces if they were not in this list before it, by rank.
select incident_id, project, commit_sha, runners, test_ids, worst_change_pct
from v1.incidents
where verdict = 'persistent' and status = 'open' and not is_stale
order by rank
