-- A cause that nobody recorded has evidence for it, and no culprit is named that cannot be one.
with inferred as (
    select *
    from v1.incidents
    anti join (from v1.triage where cause is not null) using (incident_id)
)

select 'a cause has evidence' as rule, incident_id
from inferred
anti join (from v1.evidence where is_for) using (incident_id, cause)
where cause != 'unknown'
union all
select 'code needs a suspect that changed source', incident_id
from inferred
anti join (from v1.suspects where 'code' in touches and not is_cleared) using (incident_id)
where cause = 'code' and not is_cause_proven
union all
select 'code needs every commit of the range', incident_id
from inferred
where cause = 'code' and commits is null and not is_cause_proven
union all
select 'a suspect pull request has a commit that is not cleared', incident_id
from (select incident_id, unnest(suspect_prs) as pr from v1.incidents)
inner join v1.suspects using (incident_id, pr)
group by incident_id, pr
having bool_and(is_cleared)
union all
select 'a commit that changed only docs or tests is cleared', incident_id
from v1.suspects
where list_has_all(['docs', 'tests'], touches) and not is_cleared
    and not starts_with(reason, 'Bisection proved')
