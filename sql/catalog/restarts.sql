-- One row per annotation and runner: the first commit at or after the annotated commit.
-- kept
with annotated as (
    select annotations.project, runner, coalesce(full_sha, commit_sha) as sha, note
    from store.annotations
    left join full_shas on annotations.project = full_shas.project and commit_sha = full_shas.sha
),

-- The commit need not have been measured, as long as git knows where it is.
placed as (
    select annotated.project, runner, annotated.sha, note, min(commit_order) as commit_order
    from annotated
    left join store.git_commits as git using (project, sha)
    inner join commits on annotated.project = commits.project
    where commits.commit_sha = annotated.sha or commits.git_position >= git.position
    group by all
)

select runner_key, sha, note, min(position) as position
from placed
inner join measured_commits using (project, runner)
where measured_commits.commit_order >= placed.commit_order
group by all
