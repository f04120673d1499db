-- One row per result of a pull request, judged with hindsight: against the test's noise, and
-- against what main did afterwards.
with blamed as (
    select series_key, pr, min(position) as position from analysis.culprits group by all
),

told as (
    select * replace (abs(series_key) as series_key), series_key < 0 as is_of_mean
    from analysis.pr_scores
    where is_core
    qualify row_number() over (
        partition by run_key, test_key order by analysis.telling_order(verdict, is_of_mean)
    ) = 1
),

judged as (
    select
        runs.project, runs.runner, runs.environment, runs.pr, run_id, runs.commit_order,
        series.test_id, series.metric, series.unit, series.is_muted, series.test_name,
        series.family,
        case when told.is_of_mean then 'mean' else series.statistic end as judged_statistic,
        analysis.judged_value(judged_statistic, series.unit, value, mean_s, median_s, min_s)
            as judged,
        analysis.judged_value(
            judged_statistic, series.unit, baseline_value, baseline_mean_s, baseline_median_s,
            baseline_min_s
        ) as judged_baseline,
        analysis.change_pct(judged_baseline, judged, series.higher_is_better) as own_change_pct,
        analysis.pct(told.size) as adjusted_change_pct,
        round(100 * error::double, 2) as noise_pct,
        coalesce(status, told.verdict, 'new') as check_verdict,
        -- Earlier pushes of a pull request that is to blame may not have had the slowdown.
        members.verdict is not null and least(told.size, against_baseline) < 0 as is_to_blame,
        case
            when is_to_blame then members.verdict
            when check_verdict = 'regression' then case
                when state = 'closed' or later_commits >= series.confirm_runs then 'not_landed'
                else 'unconfirmed'
            end
            when check_verdict = 'inconclusive' and own_change_pct <= analysis.naive_alarm_pct()
                then 'noisy'
            else check_verdict
        end as outcome,
        case
            when status is not null then 'the benchmark gave no value'
            when is_to_blame then format(
                'main then dropped {:.1f}% at {}', -members.change_pct,
                analysis.short_sha(members.commit_ref)
            )
            when told.verdict is null then 'neither a baseline nor main has this test'
            else analysis.run_reason(told, series.min_change_pct)
        end as finding,
        case when is_to_blame then incident_id end as incident_id,
        is_assumed
    from store.measurements
    inner join analysis.pr_landings using (run_key)
    inner join analysis.runs using (run_key, pr)
    inner join analysis.runner_tests using (runner_key, test_key)
    inner join analysis.series using (series_key)
    left join told using (run_key, test_key, series_key)
    left join blamed using (series_key, pr)
    left join (from analysis.members where not is_held) as members
        on blamed.series_key = members.series_key and blamed.position = members.position
)

select
    project, runner, environment, pr, run_id, commit_order, test_id, metric, unit,
    judged as value,
    judged_baseline as baseline_value,
    own_change_pct as change_pct,
    adjusted_change_pct, noise_pct,
    outcome as verdict,
    upper(finding[1]) || finding[2:] || case
        when outcome = 'not_landed' then '. No later drop of main matches it.'
        when outcome = 'unconfirmed' and incident_id is null
            then '. Main has not been measured enough since.'
        else '.'
    end as reason,
    incident_id, is_muted, test_name, family,
    is_assumed as is_noise_assumed,
    judged_statistic as statistic,
    check_verdict
from judged
