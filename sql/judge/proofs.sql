-- One row per incident that a bisection has settled: the latest to name a culprit, or else the
-- latest to find no change. A machine that cannot show the change does not undo one that did.
-- kept
select * exclude (project)
from store.bisections
where incident_id is not null and outcome != 'inconclusive'
qualify row_number() over (
    partition by incident_id order by outcome = 'culprit' desc, decided_at desc, bisection_id
) = 1
