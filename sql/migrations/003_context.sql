-- The context of a measurement: its branch, working tree, machine and further statistics.

alter table store.runs add column branch varchar;
alter table store.runs add column base_branch varchar; -- that a pull request targets, if not main
alter table store.runs add column is_dirty boolean default false;
alter table store.runs add column is_author_date boolean default false; -- of committed_at
alter table store.runs add column metadata varchar; -- a JSON object of strings
alter table store.runs add column trailer_pr integer; -- that the main commit's message names
-- Whether run_at was in the future when it was read. The analysis never asks what time it is.
alter table store.runs add column is_misdated boolean default false;
alter table store.runs add column is_commit_inferred boolean default false; -- from Dr. CI's comment
alter table store.runs add column is_baseline_copy boolean default false; -- of its own values
alter table store.runs add column revision integer default 0; -- how often copies completed results

alter table store.tests add column named_params varchar; -- a JSON object of strings

alter table store.measurements add column median_s double;
alter table store.measurements add column min_s double;
alter table store.measurements add column baseline_mean_s double;
alter table store.measurements add column baseline_median_s double;
alter table store.measurements add column baseline_min_s double;

alter table store.pull_requests add column base_sha varchar; -- of a base branch other than main
alter table store.pull_requests add column is_stack_bottom boolean;

alter table store.git_commits add column trailer_pr integer;
-- Off main: the branch whose first parents lead to the commit, the position on main that they fork
-- from, and the number of commits since then.
alter table store.git_commits add column branch varchar;
alter table store.git_commits add column fork_position integer;
alter table store.git_commits add column depth integer;
alter table store.git_commits add column twin_sha varchar; -- the commit of main with the same files

-- One row per commit whose changes against its first parent are known.
create table store.commit_paths (
    project varchar not null,
    sha varchar not null,
    paths varchar[] not null
);

-- One row per tag or branch of a project's repository. `kind` is tag or branch, or else main for
-- the row that says which branch that is.
create table store.git_refs (
    project varchar not null,
    kind varchar not null,
    name varchar not null,
    sha varchar
);

-- One row per test and metric whose direction a flag gave.
create table store.directions (
    project varchar not null,
    test_id varchar not null,
    metric varchar not null,
    unit varchar not null,
    higher_is_better boolean not null
);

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

-- What else a [[detection]] rule can say.

alter table store.settings add column metric varchar;
alter table store.settings add column statistic varchar; -- mean, median or min
alter table store.settings add column is_gated boolean;
alter table store.settings add column limit_value double;
alter table store.settings add column limit_unit varchar; -- NULL for the series' own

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

-- What loading now notes, for the rows that are stored already.
update store.runs set is_misdated = true
where run_at > (now() at time zone 'UTC') + interval 1 day;

update store.runs set committed_at = null
where committed_at > (now() at time zone 'UTC') + interval 1 day;

update store.runs set is_commit_inferred = true
where pr is not null and not regexp_matches(source, '\.(csv|tsv|parquet|jsonl?)(\.gz)?$');

update store.runs set is_baseline_copy = true
where run_key in (
    select run_key
    from store.measurements
    inner join store.tests using (test_key)
    group by run_key
    having
        bool_and(value = baseline_value)
        and count(*) filter (case when value = baseline_value then
            (unit = 's' or ends_with(unit, '/s'))
            and printf('%.2e', value)::double != printf('%.8e', value)::double
        end) >= 2
);
