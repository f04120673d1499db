-- One row per runner and commit of main that it measured. A runner numbers its own commits, so that
-- data for one runner leaves the analysis of the others valid.
with measured as (
    select runner_key, project, commit_ref, min(run_at) as first_run_at
    from run_facts
    where measures_main_commit and not is_off_main
    group by all
)

select
    runner_key,
    (row_number() over (partition by runner_key order by commit_order))::integer as position,
    commit_ref,
    commit_order,
    order_basis,
    git_position,
    coalesce(first_run_at, committed_at) as measured_at
from measured
inner join commits using (project, commit_ref)
where commit_order is not null
