-- One row per series with a trend line: how noisy it has lately been, and in what way.
select
    project, runner, environment, test_id, metric, points, noise_pct, label, detectable_pct,
    host_sensitivity, false_alarms, is_muted, is_noise_assumed, noise_reason as reason, statistic
from analysis.standings
where branch is null
