-- One row per series of main that is no longer measured: its runner has gone on without it, or its
-- project without its runner, for several times as long as they usually pause.
-- kept
with pauses as (
    select
        runner_key,
        commit_order - lag(commit_order) over (partition by runner_key order by position) as pause,
        max(commit_order) over (partition by project) - commit_order as commits_since
    from analysis.measured_commits
    where branch is null
),

-- Commits come in bursts, so a nightly runner's usual pause is one of its longer ones.
runners as (
    select
        runner_key,
        min(commits_since) as missed_by_runner,
        coalesce(quantile_disc(pause, 0.9), 1) as usual_pause,
        missed_by_runner - analysis.stopped_after_intervals() * usual_pause as runner_overdue
    from pauses
    group by runner_key
),

-- A bot's comment may list only part of the suite, so it shows a test missing only if there is
-- nothing else to go by.
full_commits as (
    select runner_key, position
    from analysis.commit_runs
    group by runner_key, position
    qualify bool_or(pr is null) = bool_or(bool_or(pr is null)) over (partition by runner_key)
),

missed as (
    select
        series_key,
        summaries.runner_key,
        count(position) as missed_by_series,
        missed_by_series - analysis.stopped_after_intervals()
            * round(any_value((last_position - first_position + 1) / points)) as series_overdue
    from analysis.summaries
    left join full_commits
        on summaries.runner_key = full_commits.runner_key and position > last_position
    group by series_key, summaries.runner_key
)

select
    series_key,
    runner_key,
    runner_overdue >= 0 as is_runner_stopped,
    if(is_runner_stopped, missed_by_runner, missed_by_series)::integer as missed_commits,
    if(is_runner_stopped, runner_overdue, series_overdue)::integer as overdue_commits
from missed
inner join runners using (runner_key)
where overdue_commits >= 0
