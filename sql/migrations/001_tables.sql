-- What was ingested, and what people decided about it. Everything else is derived from this schema.
-- Keys are plain integers without constraints: an index doubles the file and slows loading tenfold,
-- so uniqueness is checked by the queries in sql/audits instead. Timestamps are in UTC.

-- One row per project, runner and environment: the unit that is analysed together.
create table store.lanes (
    lane_key integer not null,
    project varchar not null,
    runner varchar not null,
    environment varchar not null
);

-- One row per run. A forgotten run stays, hidden, so that another copy of it is recognised.
create table store.runs (
    run_key integer not null,
    lane_key integer not null,
    figures_digest varchar not null,
    pr integer,
    commit_sha varchar,
    base_sha varchar,
    run_at timestamp,
    committed_at timestamp,
    commit_title varchar,
    git_position integer,
    is_off_main boolean not null,
    same_host boolean,
    source varchar not null,
    result_count integer not null,
    baseline_count integer not null,
    forgotten_at timestamp
);

-- One row per way that a lane's sources have named and described a test's metric.
create table store.tests (
    test_key integer not null,
    lane_key integer not null,
    test_id varchar not null,
    metric varchar not null,
    unit varchar not null,
    original_unit varchar not null,
    higher_is_better boolean not null,
    param_values varchar[]
);

-- One row per benchmark row.
create table store.measurements (
    run_key integer not null,
    test_key integer not null,
    line bigint,
    status varchar, -- NULL when ok
    value double,
    baseline_value double,
    mean_s double,
    max_s double,
    spread double,
    samples bigint
);

-- One row per commit in a project's git repository; `position` is NULL off main.
create table store.git_commits (
    project varchar not null,
    sha varchar not null,
    position integer,
    committed_at timestamp not null,
    title varchar not null
);

create table store.pull_requests (
    project varchar not null,
    pr integer not null,
    title varchar,
    state varchar,
    merged_at timestamp,
    merge_sha varchar,
    base_branch varchar,
    updated_at timestamp
);

create table store.ci_failures (
    project varchar not null,
    pr integer not null,
    commit_sha varchar,
    category varchar not null,
    job varchar not null,
    message varchar
);

create table store.rejects (
    source varchar not null,
    line bigint,
    text varchar not null,
    reason varchar not null
);

-- One row per [[detection]] rule of benchhouse.toml. For each threshold the last match wins.
create table store.settings (
    position integer not null,
    project varchar,
    tests varchar,
    min_change_pct double,
    confidence_sigma double,
    confirm_runs integer
);

-- Append-only: every series and commit window that an incident has been seen to cover.
create table store.incident_ledger (
    incident_id integer not null,
    project varchar not null,
    lane_key integer not null,
    test_id varchar not null,
    metric varchar not null,
    commit_ref varchar not null,
    previous_ref varchar not null
);

create table store.acks (
    incident_id integer not null,
    note varchar,
    decided_at timestamp not null,
    worst_change_pct double -- at the time
);

-- A NULL project mutes the pattern in every project.
create table store.mutes (
    project varchar,
    pattern varchar not null,
    note varchar,
    decided_at timestamp not null
);

create table store.aliases (
    project varchar not null,
    old_test_id varchar not null,
    new_test_id varchar not null,
    decided_at timestamp not null
);

create table store.annotations (
    project varchar not null,
    runner varchar not null,
    commit_sha varchar not null,
    note varchar,
    decided_at timestamp not null
);
