-- One row per incident and fact that speaks for or against a cause, the weightiest first.
select incident_id, rank, cause, is_for, is_decisive, statement
from analysis.evidence
where incident_id > 0
order by incident_id, rank
