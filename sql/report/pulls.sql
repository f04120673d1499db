-- One row per project, with its pull requests' titles as JSON.
select project, to_json(list_sort(list(struct_pack(pr, title)))) as payload
from v1.pull_requests
where title is not null
group by project
order by project
