-- Whether any commit of main has been measured in the project and on the runner.
select count(*) > 0
from analysis.measured_commits
where branch is null and project = coalesce($project, project)
    and runner = coalesce($runner, runner)
