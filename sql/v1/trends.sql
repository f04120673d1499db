-- One row per series and main commit: the trend line. Pull requests' own values are no part of it.
select
    project, runner, environment, test_id, metric, unit, higher_is_better,
    commit_sha, commit_order, position, measured_at,
    value, adjusted_value, rolling_median, level, noise_pct, host_pct, measurements, is_inferred,
    is_noise_assumed, test_name, family, committed_at, statistic
from analysis.trend_points
where branch is null
