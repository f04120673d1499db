-- The results of the last check that a bisection may follow: those that match $pattern and, for an
-- incident, are among its $test_ids, with or without their paths. The verdict is the evidence's
-- own, since a mute or a limit says nothing of whether a test changed.
select check_results.* replace (evidence as verdict)
from check_results
inner join (
    select runner, environment, test_id, metric, unit, evidence
    from judged
    inner join candidates using (candidate_key)
) using (runner, environment, test_id, metric, unit)
where
    judged_by is not null
    and analysis.test_matches(test_id, $pattern)
    and (
        len($test_ids::varchar[]) = 0
        or analysis.short_id(test_id) in [analysis.short_id(id) for id in $test_ids::varchar[]]
    )
-- A name given in full does not also mean the longer ones that contain it.
qualify not bool_or($pattern in (test_id, short_id)) over () or $pattern in (test_id, short_id)
order by runner, abs(sigma) desc, test_id, metric
