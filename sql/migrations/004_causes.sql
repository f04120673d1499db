-- What it takes to say why something got slower, and who is looking into it.

alter table store.acks add column owner varchar;
alter table store.acks add column link varchar;
alter table store.acks add column cause varchar;

alter table store.mutes add column metric varchar; -- NULL mutes every metric

-- One row per pattern or project that a [[causes]] table of benchhouse.toml lists under `setting`.
create table store.cause_rules (
    position integer not null,
    project varchar,
    setting varchar not null,
    value varchar not null
);

-- One row per commit after `previous_sha` up to `commit_sha`, oldest first, as GitHub listed them.
-- It stands in for git's history where there is no clone.
create table store.fetched_ranges (
    project varchar not null,
    previous_sha varchar not null,
    commit_sha varchar not null,
    position integer not null,
    sha varchar not null,
    committed_at timestamp,
    title varchar,
    trailer_pr integer
);
