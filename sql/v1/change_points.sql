-- One row per confirmed change of a series' level, for better or worse. A drop is also
-- confirmed by its recovery.
select
    project, runner, environment, test_id, metric, unit, higher_is_better,
    commit_sha, previous_sha, commit_order, position, measured_at, commit_title,
    change_pct, level_before, level_after, noise_pct, sigma, points_before, points_after,
    is_suite_wide, is_noise_assumed, test_name, family, committed_at, statistic
from analysis.findings
where (is_confirmed or is_recovered) and branch is null and not is_held
