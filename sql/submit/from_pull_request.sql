-- Makes `candidates` and `submitted`, which file_candidates.sql and file_results.sql describe, of
-- the stored runs of the pull request that `wanted` names, or else of every one.
create or replace temp table candidate_runs as
with runs as (
    select
        *,
        dense_rank() over (order by runner_key, pr)::integer as candidate_key,
        row_number() over newest_first as repeat,
        first_value(commit_sha) over newest_first as latest_sha,
        -- Runs are repeats only if they surely measured the same code.
        bool_and(commit_sha is not null and not is_dirty) over (
            partition by runner_key, pr, commit_sha
        ) as is_repeat
    from analysis.runs
    semi join wanted
        on
            runs.pr = coalesce(wanted.pr, runs.pr)
            and runs.project = coalesce(wanted.project, runs.project)
            and runs.runner = coalesce(wanted.runner, runs.runner)
    where forgotten_at is null
    window newest_first as (
        partition by runner_key, pr order by run_at desc nulls last, run_key desc
    )
)

-- A run that a later push has replaced gives none of its results, not even those of a deleted test.
from runs where commit_sha is not distinct from latest_sha;

create or replace temp table candidates as
select
    candidate_key, runner_key, project, runner, environment, runner_branch as branch,
    pr, commit_sha,
    arg_min_null(base_sha, repeat) as base_sha,
    arg_min_null(base_branch, repeat) as target_branch,
    case
        when bool_or(not same_host) then false
        when count(same_host) = count(*) then true
    end as same_host,
    -- A base that is off main is compared with main as it is now.
    coalesce(arg_min_null(position, repeat), analysis.beyond() - 1) as position
from candidate_runs
left join (select runner_key, branch as runner_branch from analysis.branch_runners)
    using (runner_key)
group by all;

create or replace temp table submitted as
select
    candidate_key, run_key, false as is_baseline, series_key,
    test_id as series_id, false as is_borrowed,
    test_id, metric, unit, higher_is_better,
    status, value, mean_s, median_s, min_s, max_s, spread, samples,
    baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s, is_baseline_copy,
    cpu, main_cpu as baseline_cpu
from store.measurements
inner join candidate_runs using (run_key)
inner join analysis.runner_tests using (runner_key, test_key)
inner join analysis.series using (runner_key, series_key)
qualify is_repeat or row_number() over (partition by candidate_key, series_key order by repeat) = 1
