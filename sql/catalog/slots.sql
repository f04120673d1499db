-- One row per lane and main commit that it measured. A lane numbers its own commits, so that data
-- for one lane leaves the analysis of the others valid.
-- kept
with measured as (
    select lane_key, project, runner, commit_ref, min(run_at) as first_run_at
    from run_facts
    where forgotten_at is null and not is_off_main and (pr is null or baseline_count > 0)
    group by all
)

select
    lane_key,
    (row_number() over (partition by lane_key order by commit_order))::integer as position,
    project,
    runner,
    commit_ref,
    commit_sha,
    commit_order,
    order_basis,
    commit_title,
    coalesce(first_run_at, committed_at) as measured_at
from measured
inner join commits using (project, commit_ref)
where commit_order is not null
