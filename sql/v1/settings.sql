-- One row per series, with the thresholds that apply to it.
select
    project,
    runner,
    environment,
    test_id,
    metric,
    min_change_pct,
    confidence_sigma,
    confirm_runs,
    is_muted
from analysis.series
