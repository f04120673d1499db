-- One row per series and commit: runs of the commit, and pull requests' baselines, which are taken
-- to have measured their base. Repeats of a commit make one point, as they prove nothing lasted.
with runs as (
    select
        runner_key,
        run_key,
        position,
        pr,
        coalesce(commit_runs.cpu != measured_commits.cpu, false) as is_unlike,
        bool_or(is_unlike) over (partition by runner_key, position) as is_mixed
    from analysis.commit_runs
    semi join window_commits using (runner_key, position)
    inner join analysis.measured_commits using (runner_key, position)
),

tests as (
    select runner_key, test_key, series_key, statistic, unit
    from analysis.judged_tests
    semi join batch_windows using (runner_key)
),

measured as not materialized (
    select
        runner_key,
        series_key,
        position,
        pr,
        is_unlike,
        is_mixed,
        if(
            pr is null,
            analysis.judged_value(statistic, unit, value, mean_s, median_s, min_s),
            analysis.judged_value(
                statistic, unit, baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s
            )
        ) as judged
    from store.measurements
    inner join runs using (run_key)
    inner join tests using (runner_key, test_key)
    where judged is not null
),

-- A repeat on another CPU model than the commit's counts only for tests that have nothing else.
comparable as (
    from measured where not is_mixed
    union all
    from measured where is_mixed
    qualify is_unlike = min(is_unlike) over (partition by series_key, position)
)

select
    runner_key,
    series_key,
    position,
    -- The median for up to four repeats and a trimmed mean beyond, at a fraction of the cost.
    -- Dividing first keeps the largest doubles finite.
    case
        when count(*) <= 2 then min(judged) + (max(judged) / 2 - min(judged) / 2)
        else analysis.six_digits(
            (sum(judged / 1024) - min(judged) / 1024 - max(judged) / 1024)
            / (count(*) - 2) * 1024
        )
    end as value,
    count(*)::integer as measurements,
    count(*) = count(pr) as is_inferred
from comparable
group by runner_key, series_key, position
