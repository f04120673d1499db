-- One row per runner or series that has stopped reporting, unless it is muted.
select project, runner, environment, test_id, metric, last_sha, last_measured_at, missed_commits
from v1.stopped
where not is_muted
