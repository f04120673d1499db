-- One row per runner that has newly stopped reporting, and per set of tests that stopped together.
-- appended to store.events
with told as (
    select
        project,
        runners[1] as runner,
        environment,
        stopped_after,
        unnest(if(test_ids = [], [null], test_ids)) as test_id
    from store.events
    where kind = 'stopped'
),

untold as (
    select project, runner, environment, stopped_after, test_id from silences
    except
    from told
)

select
    analysis.event_id([project, runner, environment, stopped_after, min(test_id)]) as event_id,
    event_id as opening_event_id,
    1 as step,
    'stopped' as kind,
    now() at time zone 'UTC' as noticed_at,
    project,
    [runner] as runners,
    environment,
    coalesce(list(test_id order by test_id) filter (test_id is not null), []) as test_ids,
    any_value(last_sha) as previous_sha,
    stopped_after
from untold
inner join (select distinct project, stopped_after, last_sha from silences)
    using (project, stopped_after)
group by project, runner, environment, stopped_after
