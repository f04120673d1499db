-- One row per incident and function: its share of the time before and after the proven culprit.
select incident_id, function_name, before_pct, after_pct, growth_pct
from analysis.proofs
inner join store.profiles using (bisection_id)
order by incident_id, growth_pct desc, function_name
