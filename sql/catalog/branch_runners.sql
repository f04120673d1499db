-- One row per runner and branch other than main that has a trend of its own. It is analysed under a
-- `runner_key` of its own, and left main at `fork_position` in git's history.
-- kept
-- needs run_facts where side_branch is not null
with alive as (
    select
        runner_key as main_runner_key,
        project,
        runner,
        environment,
        side_branch as branch,
        min(fork_position) as fork_position,
        min(run_key) as first_run_key
    from run_facts
    inner join commits using (project, commit_ref)
    where side_branch is not null and pr is null and measures_main_commit and dated_at is not null
    group by runner_key, project, runner, environment, side_branch
    -- CI that measures every push leaves hundreds of short branches. Only the latest count.
    qualify
        count(distinct commit_ref) >= 3
        or rank() over (partition by runner_key order by max(dated_at) desc, side_branch) <= 10
)

select
    (select max(runner_key) from store.runners)
        + row_number() over (order by first_run_key)::integer as runner_key,
    * exclude (first_run_key)
from alive
