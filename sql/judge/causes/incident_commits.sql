-- One row per incident and commit in its range, with what it changed that could matter.
with changes as (
    select
        incident_id,
        sha,
        coalesce(list(distinct kind order by kind) filter (kind is not null), []) as touches,
        coalesce(list(distinct kind) filter (is_felt), []) as felt_kinds,
        list(path order by kind != 'code', path) filter (is_felt) as felt_paths
    from incident_paths
    group by incident_id, sha
),

blamed as (
    select incident_id, pr, count(*) as reproduced
    from members
    inner join culprits using (series_key, position)
    where is_counted
    group by all
)

select
    incident_id,
    position,
    sha,
    title,
    pr,
    is_measured,
    is_range_whole,
    touches,
    felt_kinds,
    felt_paths,
    coalesce(reproduced, 0) as reproduced
from (select incident_id, project, previous_order, commit_order from incident_sizes)
inner join range_commits using (project, previous_order, commit_order)
left join changes using (incident_id, sha)
left join blamed using (incident_id, pr)
