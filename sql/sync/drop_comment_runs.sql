-- Removes what was read from the comments in `reread`, so that they can be read afresh.
-- Forgotten runs stay, since that is what keeps them forgotten.
delete from store.runs
where source in (select url from reread) and forgotten_at is null;

delete from store.measurements
where run_key not in (select run_key from store.runs);

delete from store.tests
where test_key not in (select test_key from store.measurements);

delete from store.rejects
where source in (select url from reread);
