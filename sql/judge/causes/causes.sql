-- One row per shift, with its cause: the one that a person recorded, else the one that is proven or
-- has decisive evidence, else the only one that is possible. Where several are, it is unknown.
-- kept
with standing as (
    from evidence
    anti join (from evidence where weight = 'against') as ruled_out
        on evidence.incident_id = ruled_out.incident_id and evidence.cause = ruled_out.cause
        and evidence.weight != 'proof'
    where weight != 'remark'
),

inferred as (
    select
        incident_id,
        bool_or(weight = 'proof') as is_proven,
        bool_or(weight in ('proof', 'decisive')) as is_decided,
        case
            when is_decided then arg_min(cause, rank)
            when count(distinct cause) = 1 and bool_or(weight = 'possible') then min(cause)
        end as likeliest,
        if(
            is_decided,
            string_agg(statement, '; ' order by rank) filter (weight in ('proof', 'decisive')),
            string_agg(statement, '; ' order by rank)
        ) as statement
    from standing
    group by incident_id
)

select
    incident_id,
    coalesce(acks.cause, likeliest, 'unknown') as cause,
    coalesce(acks.cause != 'unknown', is_decided, false) as is_decided,
    coalesce(acks.cause != 'unknown', is_proven, false) as is_proven,
    case
        when acks.cause is not null then 'recorded when it was acknowledged'
        else coalesce(
            statement, 'the old commit is still at its level, yet nothing in the range could have done it'
        )
    end as cause_reason,
    if(outcome = 'culprit', proofs.commit_sha, null) as culprit_sha
from shifts
left join inferred using (incident_id)
left join store.acks using (incident_id)
left join proofs using (incident_id)
