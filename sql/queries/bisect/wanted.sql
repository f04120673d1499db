-- The `rows` of a check that a bisection may follow: those that match $pattern and, for an
-- incident, are among its $test_ids, with or without their paths.
from rows
where
    judged_by is not null
    and analysis.test_matches(test_id, $pattern)
    and (
        len($test_ids::varchar[]) = 0
        or analysis.short_id(test_id) in [analysis.short_id(id) for id in $test_ids::varchar[]]
    )
-- A name given in full does not also mean the longer ones that contain it.
qualify not bool_or($pattern in (test_id, short_id)) over () or $pattern in (test_id, short_id)
