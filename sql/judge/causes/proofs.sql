-- One row per incident that a bisection has settled: the latest to name a culprit, or else the
-- latest to find no change. A machine that cannot show the change does not undo one that did.
-- kept
-- needs store.bisections
with settling as (
    select distinct on (incident_id)
        incident_id, bisection_id, change_pct, if(outcome = 'culprit', commit_sha, null) as sha
    from store.bisections
    where incident_id is not null and outcome != 'inconclusive'
    order by outcome = 'culprit' desc, decided_at desc, bisection_id
),

commit_causes as (
    select
        incident_id, sha, arg_min(cause, (setup_change is null, kind != 'code', path)) as file_cause
    from changed_files
    group by incident_id, sha
)

select
    incident_id,
    bisection_id,
    sha as culprit_sha,
    if(sha is null, 'environment', coalesce(file_cause, 'code')) as cause,
    coalesce(
        format(
            'Bisection found {}, {:+.1f}% against its parent.', analysis.short_sha(sha), change_pct
        ),
        'Bisection found no difference between the two ends of the range.'
    ) as statement
from settling
left join commit_causes using (incident_id, sha)
