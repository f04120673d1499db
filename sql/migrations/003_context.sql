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
