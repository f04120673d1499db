-- One row per project, with its main commits as JSON.
with first_runs as (
    select project, commit_order, min(run_at) as run_at from v1.runs group by all
),

dated as (
    select
        project, commit_order, commit_sha, commit_title, coalesce(committed_at, run_at) as dated_at
    from v1.commits
    left join first_runs using (project, commit_order)
    where commit_order is not null
)

select
    project,
    to_json(list_sort(list(struct_pack(commit_order, commit_sha, commit_title, dated_at))))
        as payload
from dated
group by project
order by project
