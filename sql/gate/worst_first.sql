-- The judged cases as they are shown.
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
    analysis.pct(change) as adjusted_change_pct,
    round(100 * error, 2) as noise_pct,
    round(change / error, 1) as sigma,
    if(judged.verdict = 'noisy' and suites.verdict != 'unchanged', 'suite_wide', judged.verdict)
        as verdict,
    judged.reason,
    analysis.pct(low) as low_pct,
    analysis.pct(high) as high_pct,
    -analysis.pct(-detectable_size) as detectable_pct,
    judged.more_runs,
    coalesce(judged.repeats, 0) as repeats,
    coalesce(baseline_repeats, 0) as baseline_repeats,
    judged_by,
    coalesce(is_assumed, false) as is_noise_assumed,
    statistic,
    limit_value,
    family,
    test_name,
    -- A path is shown only where it tells two tests apart.
    if(count(distinct test_id) over (partition by short_id) = 1, short_id, test_id) as short_id
from judged
inner join suites using (head_key)
inner join (
    select
        test_id,
        analysis.family(test_id) as family,
        analysis.test_name(test_id) as test_name,
        analysis.short_id(test_id) as short_id
    from (select distinct test_id from cases)
) using (test_id)
order by
    list_position(
        [
            'over_limit', 'regression', 'accepted', 'muted', 'failed', 'unjudged',
            'noisy', 'improved', 'new', 'skipped', 'unchanged'
        ],
        judged.verdict
    ),
    if(judged.verdict = 'improved', -change_pct, change_pct), runner, test_id, metric, head_key
