-- One row per shift, with its cause: the one that a person recorded, else the one that is proven or
-- has decisive evidence, else the only one that is possible. Where several are, it is unknown.
-- kept
-- needs shifts
with standing as (
    from evidence
    qualify weight = 'proof'
        or weight != 'remark' and bool_and(is_for) over (partition by incident_id, cause)
),

inferred as (
    select
        incident_id,
        bool_or(weight = 'proof') as has_proof,
        bool_or(is_decisive) as has_decisive,
        case
            when has_decisive or min(cause) = max(cause) and bool_or(weight = 'possible')
                then arg_min(cause, rank)
        end as likeliest,
        coalesce(
            string_agg(statement, ' ' order by rank) filter (is_decisive),
            string_agg(statement, ' ' order by rank)
        ) as statements
    from standing
    group by incident_id
)

select
    incident_id,
    coalesce(acks.cause, likeliest, 'unknown') as cause,
    coalesce(acks.cause != 'unknown', has_decisive, false) as is_decided,
    coalesce(acks.cause != 'unknown', has_proof, false) as is_proven,
    coalesce(
        if(acks.cause is null, statements, 'It was recorded when the incident was acknowledged.'),
        'The old commit is still at its level, yet nothing in the range could have done it.'
    ) as cause_reason,
    culprit_sha
from shifts
left join inferred using (incident_id)
left join store.acks using (incident_id)
left join (select incident_id, culprit_sha from proofs) using (incident_id)
