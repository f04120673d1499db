-- What the report shows of tests. Each `page_` view is one kind of data that the pages load.

-- How much a measurement itself rose, where lower is better: a change of -20% is a rise of 25%.
create temp macro rise_pct(before, after, higher_is_better) as case
    when not higher_is_better and before > 0 and after > 0 then round(100 * (after / before - 1), 2)
end;

-- One row per test and metric, with the direction that `rise_pct` needs.
create temp view directions as
select project, test_id, metric, min(higher_is_better) as higher_is_better
from analysis.series
group by all;

-- One row per change of a series' level. `state` is its verdict, until someone deals with it.
create temp table page_steps as
with changes as (
    select
        regressions.*,
        case
            when is_recovered then regressions.verdict
            when is_muted then 'muted'
            when status = 'acknowledged' then status
            else regressions.verdict
        end as state
    from v1.regressions
    left join v1.incidents using (incident_id)
    where regressions.verdict != 'noisy'
    union all by name
    select
        *,
        if(is_suite_wide, 'suite_wide', 'improved') as state,
        format(
            'It is {:.1f}% better than the {} before. It held for {}.', change_pct,
            analysis.counted(points_before, 'commit'), analysis.counted(points_after, 'commit')
        ) as reason
    from v1.change_points
    where change_pct > 0
)

select
    project, test_id, metric, runner, environment, commit_order, commit_sha, previous_sha,
    change_pct, rise_pct(level_before, level_after, higher_is_better) as rise_pct,
    level_before, level_after, state, reason, incident_id, is_suite_wide,
    is_counted is not false as is_counted
from changes
order by all;

-- One row per project, runner and environment, with how fresh its data is.
create temp view page_runners as
select
    project, runner, environment,
    count(*) as runs,
    count(*) filter (coalesce(run_at, committed_at) is null) as undated_runs,
    max(coalesce(run_at, committed_at)) as last_run_at
from v1.runs
group by all
order by all;

-- One row per commit of main.
create temp view page_commits as
select
    project, commit_order, commit_sha, commit_title, coalesce(committed_at, min(run_at)) as dated_at
from v1.commits
inner join (select project, commit_order, run_at from v1.runs) using (project, commit_order)
group by project, commit_order, commit_sha, commit_title, committed_at
order by commit_order;

-- One row per series, including those that only pull requests have measured. A number that was
-- assumed for want of history is NULL.
create temp view page_series as
with measured as (
    select project, runner, environment, test_id, metric, unit, higher_is_better
    from v1.trend_summary
    union
    select project, runner, environment, test_id, metric, unit, higher_is_better
    from v1.results
    where pr is not null or commit_order is null
),

-- A name is the id without its file or package, unless only that tells two tests apart.
names as (
    select
        project, test_id, family,
        regexp_extract(analysis.id_path(test_id), '^.*[./].*?::') as prefix,
        test_id[length(prefix) + 1:] as short_name,
        if(count(*) over (partition by project, short_name) = 1, prefix, '') as path
    from (select project, test_id, min(family) as family from analysis.tests group by all)
),

alerts as (
    select
        project, runner, environment, test_id, metric,
        arg_min(state, (state = 'acknowledged', change_pct, state)) as alert
    from page_steps
    where incident_id is not null and state not in ('recovered', 'muted')
    group by all
)

select distinct on (project, test_id, metric, runner, environment)
    project, test_id, metric, runner, environment, family,
    test_id[length(path) + 1:] as name,
    rtrim(path, ':') as path,
    measured.unit, measured.higher_is_better, summary.statistic,
    coalesce(summary.points, 0) as points,
    level,
    if(total_change_pct = 0 and is_noise_assumed, null, total_change_pct) as total_change_pct,
    if(is_drifting, drift_pct, null) as drift_pct,
    summary.is_muted, alert,
    if(is_noise_assumed, null, noise_pct) as noise_pct,
    if(is_noise_assumed, null, detectable_pct) as detectable_pct,
    coalesce(label, 'unknown') as label,
    coalesce(false_alarms, 0) as false_alarms,
    noise.reason as noise_reason
from measured
inner join names using (project, test_id)
left join v1.trend_summary as summary using (project, runner, environment, test_id, metric)
left join v1.test_noise as noise using (project, runner, environment, test_id, metric)
left join alerts using (project, runner, environment, test_id, metric)
order by project, test_id, metric, runner, environment, measured.unit;

create temp view page_stopped as
select project, runner, environment, test_id, metric, last_sha, last_measured_at, missed_commits
from v1.stopped
where not is_muted;

-- Forgotten runs, and the paths they came from, stay private.
create temp view page_triage as
select
    project, decision, incident_id, pattern, old_test_id, new_test_id, runner, commit_sha,
    commit_order, note, decided_at
from v1.triage
where decision != 'forget'
order by decided_at desc;
