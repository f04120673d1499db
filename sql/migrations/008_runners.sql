-- A runner is stored once for each project and environment in which it runs.
alter table store.lanes rename to runners;
alter table store.runners rename lane_key to runner_key;
alter table store.runs rename lane_key to runner_key;
alter table store.tests rename lane_key to runner_key;
alter table store.incident_ledger rename lane_key to runner_key;
