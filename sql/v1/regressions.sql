-- One row per real or apparent slowdown of main, with its verdict and the evidence for it.
select
    findings.project,
    runner,
    environment,
    test_id,
    metric,
    unit,
    higher_is_better,
    findings.commit_sha,
    findings.previous_sha,
    findings.commit_order,
    position,
    findings.measured_at,
    findings.commit_title,
    change_pct,
    level_before,
    level_after,
    noise_pct,
    sigma,
    points_before,
    points_after,
    is_suite_wide,
    findings.verdict,
    concat_ws(
        '; ',
        format(
            '{:.1f}% worse than the {} before, against noise of {:.1f}%',
            -change_pct, analysis.counted(points_before, 'commit'), noise_pct
        ),
        case when is_suite_wide then 'most of the suite moved with it' end,
        case when is_suite_wide then analysis.suite_cause(len(runners)) end,
        case
            when ends_brief_rise then 'this only ends a brief rise'
            when is_recovered then format(
                'came back at {} after {}', analysis.short_sha(recovered_ref), analysis.counted(lasted, 'commit')
            )
            when not is_confirmed then analysis.still_needed(lasted, confirm_runs)
            else 'held for ' || analysis.counted(lasted, 'commit')
        end,
        unmoved_runners || ' did not move'
    ) as reason,
    incident_id,
    recovered_sha,
    is_muted
from analysis.findings
left join analysis.incident_members using (series_key, position)
left join analysis.incidents using (incident_id)
where size < 0

union all

select
    series.project,
    series.runner,
    environment,
    test_id,
    metric,
    unit,
    higher_is_better,
    here.commit_sha,
    before.commit_sha,
    here.commit_order,
    dips.position,
    here.measured_at,
    here.commit_title,
    round(analysis.change_pct(previous_value, value, higher_is_better), 2) as change_pct,
    previous_value,
    value,
    round(100 * noise, 2),
    round((analysis.score(previous_value, scale) - analysis.score(value, scale)) / noise / sqrt(2), 1) as sigma,
    1,
    1,
    false,
    'noisy',
    format('{:.1f}% worse than the commit before, but ', -change_pct) || case
        when sensitivity * (hosts.host - earlier_hosts.host) < ln(1 + greatest(change_pct, -99) / 100) / 2
            then format('the whole suite ran {:.0f}% slower, as on a slow host', -analysis.pct(hosts.host - earlier_hosts.host))
        when sigma < series.confidence_sigma then format('within its noise of {:.1f}%', 100 * noise)
        else 'its level did not change: a stall, or a lucky run before'
    end,
    null,
    null,
    is_muted
from analysis.dips
inner join analysis.series using (series_key, lane_key)
inner join analysis.noise using (series_key, lane_key)
inner join analysis.slots as here using (lane_key, position)
left join analysis.hosts using (lane_key, position)
inner join analysis.slots as before on dips.lane_key = before.lane_key and previous_position = before.position
left join analysis.hosts as earlier_hosts on dips.lane_key = earlier_hosts.lane_key and previous_position = earlier_hosts.position
