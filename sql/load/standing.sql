-- One row: how much history of main there is, in $project or else in all, and what is open in it.
with open_incidents as (
    from v1.incidents where project = coalesce($project, project) and status = 'open'
)

select
    count(distinct project) as projects,
    coalesce(max(points), 0) as commits,
    (select count(*) from open_incidents where is_stale) as stale_incidents,
    (
        select list(
            struct_pack(project, verdict, commit_sha, test_ids, worst_change_pct) order by rank
        )
        from open_incidents
        where not is_stale
    ) as incidents
from v1.test_noise
where project = coalesce($project, project)
