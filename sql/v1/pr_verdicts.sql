-- One row per result of a pull request, judged with hindsight: against the test's noise, and
-- against what main did afterwards.
with blamed as (
    select series_key, pr, min(position) as position from analysis.culprits group by all
),

judged as (
    select
        runs.project,
        runs.runner,
        runs.environment,
        runs.pr,
        run_id,
        runs.commit_order,
        series.test_id,
        series.metric,
        series.unit,
        value,
        baseline_value,
        analysis.change_pct(baseline_value, value, series.higher_is_better) as own_change_pct,
        analysis.pct(change) as adjusted_change_pct,
        round(100 * run_noise::double, 2) as noise_pct,
        -- Earlier pushes of a pull request that is to blame may not have had the slowdown.
        findings.verdict != 'noisy' and least(change, against_baseline) < 0 as is_to_blame,
        case
            when status is not null then status
            when is_to_blame then findings.verdict
            when change is null then 'new'
            when beyond_noise and change > 0 then 'improved'
            when beyond_noise and state = 'closed' then 'not_landed'
            when beyond_noise and later_commits >= series.confirm_runs then 'not_landed'
            when beyond_noise then 'unconfirmed'
            when not coalesce(own_change_pct <= analysis.naive_alarm_pct(), false) then 'unchanged'
            when same_host and host < -analysis.other_host_move() then 'suite_wide'
            else 'noisy'
        end as outcome,
        case
            when status is not null then 'the benchmark gave no value'
            when is_to_blame then format(
                'main then dropped {:.1f}% at {}',
                -findings.change_pct, analysis.short_sha(findings.commit_ref)
            )
            when change is null then 'neither a baseline nor main has this test'
            else concat_ws(
                '; ',
                analysis.pr_reason(scores, series.min_change_pct),
                case outcome
                    when 'not_landed' then 'no later drop of main matches it'
                    when 'unconfirmed' then 'main has not been measured enough since'
                end
            )
        end as reason,
        case when is_to_blame then incident_id end as incident_id,
        series.is_muted,
        series.test_name,
        series.family,
        is_assumed
    from store.measurements
    inner join analysis.pr_landings using (run_key)
    inner join analysis.runs using (run_key, pr)
    inner join analysis.lane_tests using (lane_key, test_key)
    inner join analysis.series using (series_key)
    left join analysis.pr_scores as scores using (run_key, test_key, series_key)
    left join (select series_key, is_assumed from analysis.noise) using (series_key)
    left join blamed using (series_key, pr)
    left join analysis.findings
        on blamed.series_key = findings.series_key and blamed.position = findings.position
    left join analysis.incident_members as members
        on blamed.series_key = members.series_key and blamed.position = members.position
)

select
    project,
    runner,
    environment,
    pr,
    run_id,
    commit_order,
    test_id,
    metric,
    unit,
    value,
    baseline_value,
    own_change_pct as change_pct,
    adjusted_change_pct,
    noise_pct,
    outcome as verdict,
    reason,
    incident_id,
    is_muted,
    test_name,
    family,
    is_assumed as is_noise_assumed
from judged
