-- One row per real or apparent slowdown, of main or a branch, with its verdict and the evidence.
-- view
with unmoved as (
    select series_key, position, analysis.listed(list(runner order by runner)) as unmoved_runners
    from analysis.unmoved_runners
    where is_unmoved
    group by series_key, position
),

level_drops as (
    select
        drops.*,
        concat_ws(' ', analysis.drop_reason(drops), unmoved_runners || ' did not move.') as reason
    from (
        from analysis.members
        union all by name
        from analysis.findings where size < 0 and (verdict = 'noisy' or branch is not null)
    ) as drops
    left join unmoved using (series_key, position)
),

-- There are too many of these to store their descriptions.
dips as (
    select
        series.project, series.runner, series.branch, environment, test_id, test_name, family,
        metric, unit, higher_is_better, statistic, is_muted,
        here.commit_sha,
        before.commit_sha as previous_sha,
        here.commit_order,
        dips.position,
        here.measured_at,
        here.committed_at,
        here.commit_title,
        round(analysis.change_pct(previous_value, value, higher_is_better), 2) as change_pct,
        analysis.score(value, scale) - analysis.score(previous_value, scale) as size,
        previous_value as level_before,
        value as level_after,
        round(100 * spread, 2) as noise_pct,
        round(-size / spread / sqrt(2), 1) as sigma,
        1 as points_before,
        1 as points_after,
        false as is_suite_wide,
        'noisy' as verdict,
        format('It is {:.1f}% worse than the commit before. ', -change_pct) || case
            when -change_pct < min_change_pct
                then format('That is below the minimum size of {:g}%.', min_change_pct)
            when here.cpu != before.cpu then 'It ran on another CPU model.'
            when host_size < size / 2 then 'The whole suite ran slower.'
            when is_assumed then analysis.noise_in_words(noise_pct, is_assumed)
            when sigma < confidence_sigma then format('Noise of {:.1f}% can do that.', noise_pct)
            else 'Its level did not change, so this run or the one before is an outlier.'
        end as reason,
        is_assumed as is_noise_assumed
    from analysis.noisy_dips as dips
    inner join analysis.series using (series_key, runner_key)
    inner join analysis.noise using (series_key, runner_key)
    inner join analysis.measured_commits as here using (runner_key, position)
    inner join analysis.measured_commits as before
        on dips.runner_key = before.runner_key and previous_position = before.position
    where series.branch is null
)

select
    * replace (
        is_recovered is true as is_recovered, is_counted is true as is_counted,
        is_held is true as is_held
    )
from (from level_drops union all by name from dips)
