-- One row per real or apparent slowdown of main, with its verdict and the evidence for it.
with unmoved as (
    select series_key, position, analysis.listed(list(runner order by runner)) as unmoved_runners
    from analysis.unmoved_runners
    where is_unmoved
    group by series_key, position
),

level_drops as (
    select
        findings.*,
        series.test_name,
        series.family,
        concat_ws(
            '; ',
            analysis.drop_reason(findings),
            unmoved_runners || ' did not move'
        ) as reason,
        incident_id,
        is_counted
    from analysis.findings
    inner join (select series_key, test_name, family from analysis.series) as series
        using (series_key)
    left join analysis.incident_members using (series_key, position)
    left join unmoved using (series_key, position)
    where size < 0
),

-- There are too many of these to store their descriptions.
dips as (
    select
        series.project,
        series.runner,
        environment,
        test_id,
        metric,
        unit,
        higher_is_better,
        here.commit_sha,
        before.commit_sha as previous_sha,
        here.commit_order,
        dips.position,
        here.measured_at,
        here.commit_title,
        round(analysis.change_pct(previous_value, value, higher_is_better), 2) as change_pct,
        previous_value as level_before,
        value as level_after,
        round(100 * noise, 2) as noise_pct,
        round(-size / noise / sqrt(2), 1) as sigma,
        1 as points_before,
        1 as points_after,
        false as is_suite_wide,
        'noisy' as verdict,
        format('{:.1f}% worse than the commit before, but ', -change_pct) || case
            when -change_pct < min_change_pct
                then format('that is below the minimum size of {:g}%', min_change_pct)
            when is_other_cpu then 'it ran on another CPU model'
            when plain_size > size / 2 and host_size < 0
                then format('the whole suite ran {:.0f}% slower', -analysis.pct(host_size))
            when is_assumed then 'there is too little history to know the noise'
            when sigma < series.confidence_sigma
                then format('noise of {:.1f}% can do that', noise_pct)
            else 'its level did not change: a stall, or a lucky run before'
        end as reason,
        is_muted,
        is_assumed as is_noise_assumed,
        test_name,
        family
    from analysis.dips
    inner join analysis.series using (series_key, lane_key)
    inner join analysis.noise using (series_key, lane_key)
    inner join analysis.slots as here using (lane_key, position)
    inner join analysis.slots as before
        on dips.lane_key = before.lane_key and previous_position = before.position
)

select
    project,
    runner,
    environment,
    test_id,
    metric,
    unit,
    higher_is_better,
    commit_sha,
    previous_sha,
    commit_order,
    position,
    measured_at,
    commit_title,
    change_pct,
    level_before,
    level_after,
    noise_pct,
    sigma,
    points_before,
    points_after,
    is_suite_wide,
    verdict,
    reason,
    incident_id,
    recovered_sha,
    is_muted,
    test_name,
    family,
    is_noise_assumed,
    coalesce(is_recovered, false) as is_recovered,
    coalesce(is_counted, false) as is_counted
from (from level_drops union all by name from dips)
