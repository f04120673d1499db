-- One row per project, runner and environment, with how fresh its data is.
select
    project,
    runner,
    environment,
    count(*) as runs,
    count(*) filter (coalesce(run_at, committed_at) is null) as undated_runs,
    max(coalesce(run_at, committed_at)) as last_run_at
from v1.runs
group by all
order by all
