-- One row per bisection: what measuring a range of commits again showed.
select
    incident_id, project, test_id, outcome, previous_sha, commit_sha, commit_title, change_pct,
    runs,
    decided_at
from store.bisections
