-- One row: how much history of main there is, and what is open in it. It covers $project or, if
-- that is not stored because the input named its own, every project.
with named as (select min(project) as name from store.runners where project = $project),

open_incidents as (
    from v1.incidents where project = coalesce((from named), project) and status = 'open'
)

select
    (from named) as project,
    count(distinct test_noise.project) as projects,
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
where test_noise.project = coalesce((from named), test_noise.project)
