-- One row per runner or test that has stopped reporting and is not muted. `test_id` is NULL for a
-- whole runner.
-- kept
-- needs stopped_series
select
    project,
    runner,
    environment,
    if(is_runner_stopped, null, test_id) as test_id,
    arg_max_null(last_sha, last_order) as last_sha,
    analysis.short_sha(arg_max(coalesce(last_sha, last_measured_at::varchar, ''), last_order))
        as stopped_after,
    min(missed_commits) as missed_commits,
    min(overdue_commits) as overdue_commits
from stopped_series
inner join standings using (series_key)
where not is_muted and branch is null
group by all
