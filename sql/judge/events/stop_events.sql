-- One row per runner that has newly stopped reporting, and per set of tests that stopped together.
-- appended to store.events
-- needs silences
with told as (
    select
        project, runners[1] as runner, environment, stopped_after,
        unnest(if(test_ids = [], [''], test_ids)) as name
    from store.events
    where kind = 'stopped'
)

select
    analysis.event_id([project, runner, environment, stopped_after, min(test_id)]) as event_id,
    event_id as opening_event_id,
    1 as step,
    'stopped' as kind,
    now() at time zone 'UTC' as noticed_at,
    project, [runner] as runners, environment, stopped_after,
    coalesce(list(test_id order by test_id) filter (test_id is not null), []) as test_ids,
    any_value(last_sha) as previous_sha
from (select *, coalesce(test_id, '') as name from silences)
anti join told using (project, runner, environment, stopped_after, name)
group by project, runner, environment, stopped_after
