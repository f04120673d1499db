-- One row per project, with why each series whose noise was measured is as noisy as it is, as JSON.
select
    project,
    to_json(list_sort(list(struct_pack(
        project, test_id, metric, runner, environment, detectable_pct, reason
    )))) as payload
from v1.test_noise
where not is_noise_assumed
group by project
order by project
