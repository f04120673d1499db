-- What there has been to tell, and who has been told. Timestamps are in UTC.

-- Append-only: one row per event, with the facts as they stood. The events of one incident form a
-- thread, which outlives the incident's id: a row of kind `renumbered` hands it on to another.
-- `returned` and `lapsed` time how long an incident that was declared over has been back.
create table store.events (
    event_id varchar not null,
    opening_event_id varchar not null,
    step integer not null, -- the place in its thread, from 1
    kind varchar not null,
    noticed_at timestamp not null,
    noticed_order integer, -- the project's latest commit at the time
    project varchar not null,
    incident_id integer,
    merged_into integer,
    runners varchar[] not null,
    environment varchar,
    test_ids varchar[] not null,
    worst_change_pct double,
    previous_sha varchar,
    commit_sha varchar,
    stopped_after varchar -- a short name for the last commit that was measured
);

-- One row per event that a target is owed, written before the first attempt to send it.
create table store.deliveries (
    target varchar not null, -- never an address
    event_id varchar not null,
    queued_at timestamp not null,
    delivered_at timestamp,
    number integer, -- of the issue or pull request that holds the thread
    text_digest varchar -- of what was last written there
);
