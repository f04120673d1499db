-- What people call, in any DuckDB client. Each covers every project in which its arguments exist.
create schema if not exists v1;

-- Every project. A table name that depends on an argument keeps DuckDB from planning each macro
-- below as it is created, which would add a tenth of a second to a first ingest.
create macro analysis.projects_for(argument) as table
select distinct project from query_table('store.runners' || left(argument::varchar, 0));

create macro analysis.changes_between(a, b) as table
with asked as materialized (
    select project, a::varchar as before_ref, b::varchar as after_ref
    from analysis.projects_for(a)
),

ends as materialized (from analysis.commit_ends('asked'))

from analysis.compare_ends('ends');

create or replace macro v1.compare(a, b) as table
select * exclude (short_id, terms, pair) from analysis.changes_between(a, b);

create or replace macro v1.compare_families(a, b) as table
with changes as materialized (from analysis.changes_between(a, b))

select * exclude (pair) from analysis.summed_changes('changes');

create or replace macro v1.compare_runners(a, b) as table
with asked as materialized (
    select project, a as before_runner, b as after_runner, null::varchar as ref
    from analysis.projects_for(a)
),

ends as materialized (from analysis.runner_ends('asked'))

select * exclude (short_id, terms, pair) from analysis.compare_ends('ends');

create or replace macro main.compare(a, b) as table from v1.compare(a, b);
create or replace macro main.compare_families(a, b) as table from v1.compare_families(a, b);
create or replace macro main.compare_runners(a, b) as table from v1.compare_runners(a, b);
