-- One row per commit that has a place on main in a project with this runner, newest first.
with placed as (
    select project, commit_sha, commit_order from analysis.commits where commit_order is not null
    union all
    select project, sha, null from store.git_commits where position is not null
)

select project, commit_sha
from placed
where
    commit_sha is not null
    and project = coalesce($project, project)
    and project in (select project from store.runners where runner = $runner)
group by project, commit_sha
order by max(commit_order) desc nulls last, project, commit_sha
