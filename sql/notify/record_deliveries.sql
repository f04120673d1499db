-- Notes that the `incoming` deliveries are owed or, if they say when, that they have arrived.
merge into store.deliveries
using incoming
using (target, event_id)
when not matched then insert
when matched and incoming.delivered_at is not null then update set
    delivered_at = coalesce(deliveries.delivered_at, incoming.delivered_at),
    number = incoming.number,
    text_digest = incoming.text_digest
