-- What else a [[detection]] rule can say.

alter table store.settings add column metric varchar;
alter table store.settings add column statistic varchar; -- mean, median or min
alter table store.settings add column is_gated boolean;
alter table store.settings add column limit_value double;
alter table store.settings add column limit_unit varchar; -- NULL for the series' own
