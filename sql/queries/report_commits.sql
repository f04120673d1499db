-- One row per project, with its main commits as JSON.
select
    project,
    to_json(list_sort(list(struct_pack(commit_order, commit_sha, committed_at, commit_title)))) as payload
from v1.commits
where commit_order is not null
group by project
order by project
