-- One row per incident, with its cause: the one that a person recorded, else the one with decisive
-- evidence, else the only one that is possible. Where several are, it is unknown. Only a proven
-- cause clears the commits that could otherwise have done it.
with source_changes as (
    select
        incident_id,
        -- A manifest, a helper or a sub-project's lock file changes for too many other reasons.
        bool_or(
            defines_them
            or kind = 'dependency' and analysis.is_lock_file(path) and not contains(path, '/')
        ) is true as is_adaptation
    from incident_paths
    group by incident_id, sha
    having bool_or(kind = 'code')
),

-- Source that changes only along with the benchmark or the lock file is taken to adapt to it.
adaptations as (
    select incident_id, 'code' as cause
    from source_changes
    group by incident_id
    having bool_and(is_adaptation)
),

possible as (
    select
        evidence.*,
        adaptations.cause is null as is_rival,
        bool_or(is_decisive) over (partition by incident_id)
        and not is_decisive and cause != 'code' as is_outweighed
    from evidence
    anti join (from evidence where is_decisive and not is_for) using (incident_id, cause)
    left join adaptations using (incident_id, cause)
    where is_for
),

inferred as (
    select
        incident_id,
        bool_or(is_decisive) as is_decided,
        bool_or(is_proof) as is_proven,
        case
            when is_decided then arg_min(cause, rank)
            when count(distinct cause) filter (is_rival) = 1 then any_value(cause) filter (is_rival)
        end as likeliest,
        string_agg(statement, '; ' order by not is_rival, rank)
            filter (not is_outweighed) as statement
    from possible
    group by incident_id
)

select
    incident_id,
    coalesce(decisions.cause, likeliest, 'unknown') as cause,
    coalesce(decisions.cause != 'unknown', is_decided, false) as is_decided,
    coalesce(decisions.cause != 'unknown', is_proven, false) as is_proven,
    case
        when decisions.cause is not null then 'recorded when it was acknowledged'
        else coalesce(
            statement, 'the old commit is still fast, yet nothing in the range could have done it'
        )
    end as cause_reason
from incident_sizes
left join inferred using (incident_id)
left join decisions using (incident_id)
