-- One row per series with a trend line, of main or a branch: its ends, its level and its noise.
-- kept
select
    series_key, series.runner_key, series.project, series.runner, environment, series.branch,
    test_id, short_id, test_name, family, metric, unit, higher_is_better, statistic, is_muted,
    points,
    first.commit_sha as first_sha,
    last.commit_sha as last_sha,
    coalesce(last.commit_order, last_position) as last_order,
    last.measured_at as last_measured_at,
    last.is_inherited as is_only_inherited,
    first.is_inherited as starts_from_main,
    analysis.unscore(last_level, scale) as level,
    round(analysis.change_pct(analysis.unscore(first_level, scale), level, higher_is_better), 2)
        as total_change_pct,
    analysis.pct(drift) as drift_pct,
    is_drifting,
    false_alarms,
    round(100 * spread, 2) as noise_pct,
    is_assumed as is_noise_assumed,
    round(sensitivity, 2) as host_sensitivity,
    -- What the gate needs of one run, as in analysis.compare.
    sigmas * spread * sqrt(1 + 1 / least(last_level_points, analysis.reach())) as for_spread,
    -analysis.pct(-greatest(min_size, for_spread, slow_outlier)) as detectable_pct,
    case
        when points < analysis.smallest_suite() then 'unknown'
        when is_two_speed then 'two-speed'
        when
            greatest(
                plain_spread, spread, slow_outlier / analysis.outlier_sigmas()
            ) > analysis.large_drop()
            or slow_record > greatest(sigmas * spread, 2 * min_size)
            then 'spiky'
        else 'stable'
    end as label,
    case
        when label = 'unknown' then 'too few commits to say how it varies'
        when greatest(for_spread, slow_outlier) <= min_size
            then format('quieter than the minimum size of {:g}%', min_change_pct)
        when for_spread >= slow_outlier then format('its runs scatter by {:.1f}%', noise_pct)
        when 2 * slow_record > slow_outlier or slow_record > analysis.first_outlier()
            then format(
                'recent runs were {:.0f}% below its level by chance', -analysis.pct(-slow_record)
            )
        else 'it may yet have outliers, as tests on this runner or with short histories do'
    end as noise_reason
from analysis.summaries
inner join analysis.series using (series_key, runner_key)
inner join analysis.noise using (series_key, runner_key)
inner join analysis.measured_commits as first
    on summaries.runner_key = first.runner_key and first_position = first.position
inner join analysis.measured_commits as last
    on summaries.runner_key = last.runner_key and last_position = last.position
