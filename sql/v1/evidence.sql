-- One row per incident and fact that speaks for or against a cause, the weightiest first.
with changed as (
    select incident_id, cause from analysis.evidence where is_for
),

-- These decide nothing, so they are not stored.
unchanged as (
    select
        incident_id,
        absent.cause,
        false as is_for,
        false as is_decisive,
        absent.statement
    from analysis.incidents
    cross join (
        values
        ('code', 'no source file changed'),
        ('benchmark', 'no file of these benchmarks changed'),
        ('dependency', 'no lock file or manifest changed')
    ) as absent (cause, statement)
    where
        (incident_id, absent.cause) not in (select (incident_id, cause) from changed)
        and (incident_id, 'unknown') not in (select (incident_id, cause) from changed)
    union all
    select
        incident_id, 'environment', false, false,
        format('it hit {}, so no one host explains it', analysis.listed(runners))
    from analysis.incidents
    where len(runners) > 1
)

select
    incident_id,
    row_number() over (partition by incident_id order by rank, cause)::integer as rank,
    cause,
    is_for,
    is_decisive,
    statement
from (from analysis.evidence union all by name from unchanged)
order by incident_id, rank
