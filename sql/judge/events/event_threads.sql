-- One row per incident that has been confirmed, with the last word on it. If its id has vanished,
-- `heir_id` is the incident that now holds its drops.
with threads as (
    select
        opening_event_id,
        max(step) as step,
        arg_max(incident_id, step) as incident_id,
        arg_max(kind, step) filter (analysis.is_told(kind)) in ('confirmed', 'reopened') as is_open,
        arg_max_null(if(kind = 'returned', noticed_order, null), step) as returned_order,
        bool_or(kind = 'reopened') as was_reopened
    from store.events
    where kind != 'stopped'
    group by opening_event_id
),

vanished_drops as (
    select opening_event_id, lane_key, test_id, metric, position
    from threads
    anti join incidents using (incident_id)
    inner join store.incident_ledger using (incident_id)
    inner join analysis.slots using (lane_key, commit_ref)
    where is_open
),

heirs as (
    select
        opening_event_id,
        arg_min(incident_id, (abs(members.position - vanished_drops.position), incident_id))
            as heir_id
    from vanished_drops
    inner join members using (lane_key, test_id, metric)
    where
        abs(members.position - vanished_drops.position) <= analysis.renumbering_reach()
        and not is_over
    group by opening_event_id
)

select
    threads.*,
    heir_id,
    -- An heir carries on one thread, unless it has its own.
    heir_id is not null
    and heir_id not in (select incident_id from threads)
    and row_number() over (partition by heir_id order by incident_id) = 1 as is_renumbered
from threads
left join heirs using (opening_event_id)
