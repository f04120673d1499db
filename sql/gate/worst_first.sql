-- The judged results as they are shown.
select
    project,
    runner,
    environment,
    pr,
    test_id,
    metric,
    unit,
    value,
    reference as baseline_value,
    change_pct,
    adjusted_change_pct,
    noise_pct,
    sigma,
    verdict,
    reason
from judged
order by
    list_position(
        ['regression', 'accepted', 'muted', 'failed', 'unjudged', 'noisy', 'improved', 'new', 'skipped', 'unchanged'],
        verdict
    ),
    if(verdict = 'improved', -change_pct, change_pct), runner, test_id, metric, run_key
