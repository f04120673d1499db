-- One row per staged run that timed something, with a fingerprint that only a copy of it shares.
select run, sum(hash(test_id, metric, value, baseline_value, spread))::varchar
from staged_results
inner join staged_labels using (label)
where analysis.is_timed(unit)
group by run
