-- Everything in the analysis schema is derived, so a changed definition simply starts it again.
drop schema if exists analysis cascade;
create schema analysis;

-- Has its one row once a build from these definitions has finished.
create table analysis.definitions (fingerprint varchar);

-- One row per SQL file, in the order they run.
create table analysis.lineage (position integer, phase varchar, step varchar, reads varchar[]);

-- Nothing has been analysed yet. record_analysed.sql fills these.
create table analysis.analysed_windows (window_key bigint, fingerprint varchar);
create table analysis.analysed_series (runner_key integer, fingerprint ubigint);
