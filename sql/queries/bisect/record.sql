-- Stores the `incoming` bisection. One of a plain range that proves a drop also speaks for an
-- incident of that test whose range holds the culprit.
insert into store.bisections by name
select * replace (
    now() at time zone 'UTC' as decided_at,
    coalesce(incident_id, (
        select min(suspects.incident_id)
        from v1.suspects
        inner join v1.incidents using (incident_id)
        where
            outcome = 'culprit' and change_pct < 0 and suspects.commit_sha = incoming.commit_sha
            and analysis.short_id(test_id) in [analysis.short_id(id) for id in test_ids]
    )) as incident_id
)
from incoming
