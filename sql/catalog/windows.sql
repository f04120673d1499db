-- One row per window: the commits of a runner that are analysed together. A window decides those
-- from core_first to core_last, and sees the rest as evidence. One whose fingerprint is unchanged
-- is not analysed again, and so gives the same answers as a rebuild.
-- kept
with inputs as materialized (
    select
        runner_key, position, result_count,
        hash(position, run_key, revision, result_count, commit_runs.cpu, measured.cpu) as input
    from commit_runs
    inner join measured_commits as measured using (runner_key, position)
    union all
    select
        runner_key, position, result_count,
        hash(
            position, run_key, revision, result_count, pr, cpu, main_cpu, is_baseline_copy,
            same_host
        )
    from runs
    where pr is not null and forgotten_at is null
    union all
    select runner_key, position, 0, hash(position) from restarts
),

runners as (
    select
        runner_key,
        greatest((max(position) - analysis.period()) // analysis.window_commits(), 0) as last
    from inputs
    group by runner_key
),

bounds as (
    select
        (runner_key::bigint << 32) + number as window_key,
        runner_key,
        number = last as is_latest,
        if(number = 0, 0, number * analysis.window_commits() + 1) as core_first,
        if(is_latest, analysis.beyond(), (number + 1) * analysis.window_commits()) as core_last,
        core_first - analysis.reach() as first_position,
        core_last + analysis.reach() as last_position
    from (select *, unnest(range(last + 1)) as number from runners)
)

select
    bounds.*,
    sum(result_count)::bigint as results,
    concat(sum(input), any_value(is_latest)) as fingerprint
from bounds
inner join inputs using (runner_key)
where coalesce(position, analysis.beyond() - 1) between first_position and last_position
group by all
