-- One row per project, with each incident's next step, evidence, suspects and profile, as JSON.
with evidence as (
    select
        incident_id,
        list(struct_pack(cause, is_for, is_decisive, statement) order by rank) as evidence
    from v1.evidence
    group by incident_id
),

suspects as (
    select
        incident_id,
        list(
            struct_pack(commit_sha, pr, title, is_measured, touches, reason, is_cleared)
            order by rank
        ) as suspects
    from v1.suspects
    group by incident_id
),

profiles as (
    select
        incident_id,
        list(struct_pack(function_name, before_pct, after_pct) order by growth_pct desc)[:10]
            as profile
    from v1.profile_changes
    where growth_pct > 0
    group by incident_id
)

select
    project,
    to_json(list(struct_pack(incident_id, next_step, evidence, suspects, profile) order by rank))
        as payload
from v1.incidents
left join (select incident_id, reason as next_step from v1.next_steps) using (incident_id)
left join evidence using (incident_id)
left join suspects using (incident_id)
left join profiles using (incident_id)
group by project
order by project
