-- One row per project: how much of main was measured since $since, and how much could be judged.
with measured as (
    select
        project,
        count(distinct commit_ref) filter (measured_at::date >= $since) as commits,
        count(distinct commit_ref) filter (measured_at is null) as undated_commits,
        arg_max_null(commit_sha, commit_order) as last_sha,
        arg_max_null(measured_at, (commit_order, measured_at)) as last_measured_at
    from analysis.measured_commits
    where branch is null
    group by project
),

judged as (
    select project, count(*) as series, count(*) filter (is_noise_assumed) as short_series
    from analysis.standings
    anti join analysis.stopped_series using (series_key)
    where branch is null
    group by project
)

select * from measured left join judged using (project)
where project = coalesce($project, project)
order by project
