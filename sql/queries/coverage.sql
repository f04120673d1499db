-- One row per project with a history of $branch, or of main: what is measured, and up to when.
with measured as (
    select
        project,
        count(distinct commit_ref) filter (dated_at::date >= $since::date) as commits,
        count(distinct commit_ref) filter (dated_at is null) as undated_commits,
        arg_max_null(commit_sha, (commit_order, position)) as last_sha,
        arg_max_null(dated_at, (commit_order, position)) as last_dated_at
    from (select *, coalesce(committed_at, measured_at) as dated_at from analysis.measured_commits)
    where branch is not distinct from $branch and runner = coalesce($runner, runner)
    group by project
),

judged as (
    select
        project,
        count(*) as series,
        count(*) filter (is_noise_assumed) as short_series,
        count(distinct test_id) as tests,
        list_sort(list(distinct runner)) as runners,
        sum(false_alarms)::integer as false_alarms,
        bool_and(starts_from_main) as starts_from_main
    from analysis.standings
    anti join analysis.stopped_series using (series_key)
    where
        branch is not distinct from $branch and not is_only_inherited
        and runner = coalesce($runner, runner)
    group by project
)

select * from measured left join judged using (project)
where project = coalesce($project, project)
order by project
