-- One row per real or apparent slowdown of main, with its verdict and the evidence for it.
select
    project, runner, environment, test_id, metric, unit, higher_is_better,
    commit_sha, previous_sha, commit_order, position, measured_at, commit_title,
    change_pct, level_before, level_after, noise_pct, sigma, points_before, points_after,
    is_suite_wide, verdict, reason, incident_id, recovered_sha, is_muted, test_name, family,
    is_noise_assumed, is_recovered, is_counted, committed_at, statistic
from analysis.slowdowns
where branch is null and not is_held
