-- Everything in the analysis schema is derived, so a changed definition simply starts it again.
drop schema if exists analysis cascade;
create schema analysis;

-- Has its one row once a build from these definitions has finished.
create table analysis.definitions (fingerprint varchar);

-- One row per SQL file, in the order they run.
create table analysis.lineage (position integer, phase varchar, step varchar, reads varchar[]);

-- analysis.lanes, as it was when each lane was last analysed.
create table analysis.analysed_lanes (lane_key integer, results bigint, fingerprint varchar);
