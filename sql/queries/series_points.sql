-- One row per series and main commit, with what it takes to draw it.
select
    project,
    runner,
    environment,
    test_id,
    metric,
    position,
    commit_sha,
    measured_at,
    value,
    level
from v1.trends
