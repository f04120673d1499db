-- One row per decision, newest first. Forgotten runs, and the paths they came from, stay private.
select
    decision,
    project,
    incident_id,
    pattern,
    old_test_id,
    new_test_id,
    runner,
    commit_sha,
    commit_order,
    note,
    decided_at
from v1.triage
where decision != 'forget'
order by decided_at desc
