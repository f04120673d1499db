-- One row per incident and kind of file that changed in its range, and that its tests can feel.
select
    incident_id,
    if(kind = 'ci', 'environment', kind) as cause,
    format(
        '{} changed in {} ({})',
        case kind
            when 'code' then 'source'
            when 'benchmark' then 'the benchmark''s own code'
            when 'dependency' then 'a lock file or manifest'
            else 'the CI set-up'
        end,
        if(
            count(distinct sha) = 1,
            analysis.short_sha(min(sha)),
            count(distinct sha) || ' commits'
        ),
        analysis.some_of(list(distinct path order by path))
    ) as statement
from incident_paths
where is_felt
group by incident_id, kind
