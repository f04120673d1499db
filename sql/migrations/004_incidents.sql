-- Incidents become records: an id means one slowdown for good.
select 1;
