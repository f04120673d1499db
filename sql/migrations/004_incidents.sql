-- Incidents are records: an id means one slowdown for good. Timestamps are in UTC.

-- One row per id ever given, described as it stands or last stood.
create table store.incidents (
    incident_id integer not null,
    project varchar not null,
    previous_sha varchar,
    commit_sha varchar,
    runners varchar[] not null,
    test_ids varchar[] not null,
    worst_change_pct double,
    was_confirmed boolean not null,
    was_suite_wide boolean not null,
    withdrawn_at timestamp,
    withdrawn_reason varchar,
    merged_into integer
);

-- The ledger has one row per drop of an incident, with the thresholds under which it was last seen.
alter table store.incident_ledger add column measured_at timestamp;
alter table store.incident_ledger add column min_change_pct double;
alter table store.incident_ledger add column confidence_sigma double;

-- What the last analysis said of each id. A backup has no analysis, and then all count as standing.
create schema if not exists analysis;
create table if not exists analysis.incidents (
    incident_id integer, verdict varchar, worst_change_pct double
);

insert into store.incidents by name
select
    incident_id,
    any_value(ledger.project) as project,
    arg_max(nullif(regexp_extract(previous_ref, '^\S+$'), ''), ledger.rowid) as previous_sha,
    arg_max(nullif(regexp_extract(commit_ref, '^\S+$'), ''), ledger.rowid) as commit_sha,
    list(distinct runner order by runner) as runners,
    list(distinct test_id order by test_id) as test_ids,
    any_value(worst_change_pct) as worst_change_pct,
    any_value(verdict) is distinct from 'unconfirmed' as was_confirmed,
    any_value(verdict) is not distinct from 'suite_wide' as was_suite_wide,
    case when any_value(verdict) is null and bool_or(is_analysed) then now() at time zone 'UTC' end
        as withdrawn_at,
    case when withdrawn_at is not null then 'it was gone before withdrawals were recorded' end
        as withdrawn_reason
from store.incident_ledger as ledger
inner join store.lanes using (lane_key)
left join (select incident_id, verdict, worst_change_pct from analysis.incidents)
    using (incident_id)
cross join (select count(*) > 0 as is_analysed from analysis.incidents)
group by incident_id;

create temp table last_seen as
from store.incident_ledger
qualify row_number() over (
    partition by incident_id, lane_key, test_id, metric order by rowid desc
) = 1;

delete from store.incident_ledger;
insert into store.incident_ledger from last_seen;
drop table last_seen;
