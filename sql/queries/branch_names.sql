-- One row per branch that the project or runner has a history of, and whether it is main.
select distinct branch, false as is_main
from analysis.branch_runners
where project = coalesce($project, project) and runner = coalesce($runner, runner)
union
select branch, true from analysis.main_branches where project = coalesce($project, project)
union
select 'main', true
order by branch, is_main
