-- The results to judge: for each runner and test, the latest that pull request $pr has.
create temp table submitted as
with runs as (
    select * from analysis.runs
    where
        pr = $pr
        and project = coalesce($project, project)
        and runner = coalesce($runner, runner)
        and forgotten_at is null
),

-- A run that a later one has replaced gives none of its results, not even those of a deleted test.
latest_commits as (
    select lane_key, arg_max_null(commit_sha, (run_at is not null, run_at, run_key)) as latest_sha
    from runs
    group by lane_key
)

select
    run_key, project, runner, environment, pr, runs.commit_sha, same_host, runs.lane_key,
    -- A base that is off main is compared with main as it is now.
    coalesce(position, analysis.beyond() - 1) as position,
    test_key, series_key, test_id, metric, unit, higher_is_better,
    status, value, baseline_value, mean_s, max_s, samples
from store.measurements
inner join runs using (run_key)
inner join analysis.tests using (test_key)
inner join latest_commits on runs.lane_key = latest_commits.lane_key
where commit_sha is not distinct from latest_sha
qualify
    row_number() over (partition by series_key order by run_at desc nulls last, run_key desc) = 1
