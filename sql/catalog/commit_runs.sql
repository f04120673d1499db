-- One row per commit and run that measured it: as its own commit or, with a `pr`, as its baseline.
-- kept
with measuring as (
    select run_key, runner_key, commit_ref, side_branch, is_off_main, pr, main_cpu as cpu
    from run_facts
    where measures_main_commit
)

select runner_key, position, run_key, pr, cpu
from measuring
inner join main_measured using (runner_key, commit_ref)
where not is_off_main
union all
select measured_commits.runner_key, position, run_key, pr, cpu
from branch_measured as measured_commits
inner join branch_runners using (runner_key)
inner join measuring
    on main_runner_key = measuring.runner_key and measured_commits.commit_ref = measuring.commit_ref
where if(is_inherited, not is_off_main, side_branch = branch)
