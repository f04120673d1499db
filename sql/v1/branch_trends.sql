-- One row per series and commit of a branch other than main, starting with main's up to the fork.
select
    project, runner, environment, branch, test_id, test_name, family, metric, unit,
    higher_is_better,
    commit_sha, commit_order, position, measured_at, is_inherited,
    value, adjusted_value, rolling_median, level, noise_pct, is_noise_assumed, host_pct,
    measurements, is_inferred, committed_at, statistic
from analysis.trend_points
where branch is not null
