-- Makes `heads` and `submitted` of the staged files. Their runs are in `incoming`, and the results
-- of the files given as baselines in `baseline_results`.

-- One row per commit to judge and runner. It is judged on the trend line of the branch that it is
-- meant for, or else on main's: at its base commit, where that can be placed, or at the latest.
create temp table heads as
with given as (
    select distinct * exclude (run_key, is_baseline, is_baseline_copy) from incoming
),

routed as (
    select
        given.* replace (coalesce(branch_lanes.lane_key, given.lane_key) as lane_key),
        branch_lanes.branch,
        if(branch_lanes.branch is null, coalesce(base_sha, tips.sha), base_sha) as start_sha
    from given
    left join analysis.branch_lanes
        on given.lane_key = main_lane_key and target_branch = branch_lanes.branch
    left join store.git_refs as tips
        on given.project = tips.project and target_branch = tips.name and kind = 'branch'
),

forks as (
    select head_key, max(coalesce(git.position, fork_position)) as fork_position
    from routed
    inner join store.git_commits as git
        on routed.project = git.project and left(start_sha, 7) = left(sha, 7)
    where routed.branch is null and analysis.is_same_commit(start_sha, sha)
    group by head_key
),

places as (
    select
        head_key,
        coalesce(
            max(position) filter (
                case when base_sha is not null then analysis.is_same_commit(slots.commit_sha, base_sha) end
            ),
            max(position) filter (git_position <= forks.fork_position),
            max(position)
        ) as position
    from routed
    inner join analysis.slots using (lane_key)
    inner join analysis.commits on routed.project = commits.project and slots.commit_ref = commits.commit_ref
    left join forks using (head_key)
    group by head_key
)

select * exclude (start_sha) from routed left join places using (head_key);

-- One row per result of a head or of its baseline.
create temp table submitted as
with results as (
    select *, false as is_baseline from staged_results inner join staged_labels using (label)
    union all by name
    select *, true as is_baseline from baseline_results
),

placed as (
    select head_key, heads.lane_key, heads.project, run_key, is_baseline_copy, results.*
    from results
    inner join incoming on run = run_key and results.is_baseline = incoming.is_baseline
    inner join heads using (head_key)
),

offered as materialized (
    select distinct project, test_id, 2 * run_key + is_baseline::integer as run from placed
),

matches as (
    select lane_key, known.test_id, metric, unit, min(series_key) as series_key
    from analysis.known_ids('offered', 'analysis.test_ids') as known
    inner join analysis.series on known.project = series.project and series_id = series.test_id
    group by all
)

select
    head_key, run_key, is_baseline, run_key as repeat, series_key, test_id, metric, unit, higher_is_better,
    status, value, mean_s, median_s, min_s, max_s, spread, samples,
    baseline_value, baseline_mean_s, baseline_median_s, baseline_min_s, is_baseline_copy
from placed
left join matches using (lane_key, test_id, metric, unit)
