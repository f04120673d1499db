-- One row per incident, with its cause: the one that a person recorded, else the one with decisive
-- evidence, else the only one that is possible. Where several are, it is unknown.
with possible as (
    select *
    from evidence
    anti join (from evidence where is_decisive and not is_for) using (incident_id, cause)
    where is_for
),

inferred as (
    select
        incident_id,
        bool_or(is_decisive) as is_decided,
        if(is_decided or count(distinct cause) = 1, arg_min(cause, rank), 'unknown') as likeliest,
        if(
            likeliest = 'unknown', string_agg(statement, '; ' order by rank), arg_min(statement, rank)
        ) as statement
    from possible
    group by incident_id
)

select
    incident_id,
    coalesce(decisions.cause, likeliest, 'unknown') as cause,
    coalesce(decisions.cause != 'unknown', is_decided, false) as is_decided,
    case
        when decisions.cause is not null then 'recorded when it was acknowledged'
        else coalesce(statement, 'the evidence contradicts itself')
    end as cause_reason
from incident_sizes
left join inferred using (incident_id)
left join decisions using (incident_id)
