-- One row per series, with the settings that apply to it.
select
    project,
    runner,
    environment,
    test_id,
    metric,
    min_change_pct,
    confidence_sigma,
    confirm_runs,
    is_muted,
    statistic,
    is_gated,
    limit_value,
    unit
from analysis.series
where branch is null
