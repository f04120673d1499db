-- The judged results as they are shown, worst first.
select
    project, runner, environment, pr, test_id, metric, unit, value, baseline_value, change_pct,
    if(has_ratio, analysis.pct(size), null) as adjusted_change_pct,
    round(100 * error::double, 2) as noise_pct,
    round(size::double / error, 1) as sigma,
    judged.verdict,
    judged.reason,
    if(has_ratio, analysis.pct(low), null) as low_pct,
    if(has_ratio, analysis.pct(high), null) as high_pct,
    -analysis.pct(-limit_size) as detectable_pct,
    coalesce(judged.more_runs, if(judged.verdict = 'suite_wide', suites.more_runs, null))
        as more_runs,
    coalesce(judged.repeats, 0) as repeats,
    coalesce(baseline_repeats, 0) as baseline_repeats,
    judged_by,
    coalesce(is_assumed, false) as is_noise_assumed,
    statistic, limit_value, family, test_name,
    -- A path is shown only where it tells two tests apart.
    if(count(distinct test_id) over (partition by short_id) = 1, short_id, test_id) as short_id
from judged
inner join suites using (candidate_key)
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
            'over_limit', 'regression', 'accepted', 'muted', 'failed', 'inconclusive', 'suite_wide',
            'noisy', 'improved', 'new', 'skipped', 'unchanged'
        ],
        judged.verdict
    ),
    if(judged.verdict = 'improved', -change_pct, change_pct), runner, test_id, metric, candidate_key
