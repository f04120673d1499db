-- A slowdown has a finite size, a reason and, unless it is noise, an incident.
select project, runner, test_id, metric, commit_sha, verdict
from v1.regressions
where not coalesce(
    change_pct <= 0
    and isfinite(change_pct + sigma + noise_pct)
    and reason != ''
    and (incident_id is null) = (verdict = 'noisy'),
    false
)
