-- What `bisect` found by measuring again. Its runs are not stored, as another machine made them.

-- Append-only: one row per bisection. `outcome` is culprit, no_change or inconclusive. The change
-- lies after `previous_sha` and up to `commit_sha`, which for a culprit are its parent and itself.
create table store.bisections (
    bisection_id varchar not null,
    decided_at timestamp not null, -- in UTC
    project varchar not null,
    incident_id integer,
    test_id varchar not null,
    outcome varchar not null,
    previous_sha varchar not null,
    commit_sha varchar not null,
    commit_title varchar not null,
    change_pct double,
    runs integer not null
);

-- One row per function in the profiles of a culprit and its parent, with its share of their time.
create table store.profiles (
    bisection_id varchar not null,
    function_name varchar not null,
    before_pct double not null,
    after_pct double not null,
    growth_pct double not null
);
