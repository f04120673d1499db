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
    if(verdict = 'noisy' and suite_verdict != 'unchanged', 'suite_wide', verdict) as verdict,
    reason
from judged
inner join (select run_key, verdict as suite_verdict from suites) using (run_key)
order by
    list_position(
        [
            'regression', 'accepted', 'muted', 'failed', 'unjudged',
            'noisy', 'improved', 'new', 'skipped', 'unchanged'
        ],
        judged.verdict
    ),
    if(judged.verdict = 'improved', -change_pct, change_pct), runner, test_id, metric, run_key
