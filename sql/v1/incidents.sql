-- One row per incident: the slowdowns of one project in one commit range.
select
    incident_id,
    project,
    verdict,
    status,
    commit_sha,
    previous_sha,
    commit_order,
    commit_title,
    measured_at,
    runners,
    tests,
    test_ids,
    worst_change_pct,
    typical_change_pct,
    suspect_prs,
    reason,
    note
from analysis.incidents
