-- One row per drop in a series' level on a branch other than main, since it left main. These have
-- verdicts as main's do, but belong to no incident.
select
    project, runner, environment, branch, test_id, test_name, family, metric, unit,
    higher_is_better,
    commit_sha, previous_sha, position, measured_at, commit_title,
    change_pct, level_before, level_after, noise_pct, is_noise_assumed, sigma,
    points_before, points_after, is_suite_wide, verdict, reason, is_recovered, recovered_sha,
    is_muted,
    committed_at, statistic
from analysis.slowdowns
where branch is not null
