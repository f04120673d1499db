-- One row per annotation and runner: the first commit at or after the annotated commit. That need
-- not have been measured, as long as git knows where it is.
-- kept
-- needs store.annotations
with annotated as (
    select annotations.project, runner, coalesce(full_sha, commit_sha) as sha, note
    from store.annotations
    left join full_shas on annotations.project = full_shas.project and commit_sha = full_shas.sha
),

placed as (
    select project, runner, sha, note, min(commit_order) as first_order
    from annotated
    left join store.git_commits using (project, sha)
    inner join commits using (project)
    where commit_sha = sha or git_position >= position
    group by all
)

select runner_key, sha, note, min(position) as position
from placed
inner join measured_commits using (project, runner)
where commit_order >= first_order
group by all
