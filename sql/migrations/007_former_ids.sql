-- One row per test id that was stored while ids still depended on the rest of their file, with the
-- last run of that time. Today's readers may spell the same test otherwise.
create table store.former_ids as
select distinct project, test_id, (select max(run_key) from store.runs) as last_run_key
from store.tests
inner join store.lanes using (lane_key);
