-- Removes all that the `chosen` runs brought. What stays of each is a digest of its values with
-- its commit and time, by which another copy is recognised and kept out.
create or replace temp table erased_sources as
select source from store.runs
group by source
having bool_or(run_key in (from chosen));

delete from store.measurements where run_key in (from chosen);
delete from store.tests where test_key not in (select test_key from store.measurements);
delete from store.rejects where source in (from erased_sources);
delete from store.comments where url in (from erased_sources);

update store.runs
set
    metadata = null, commit_title = null, branch = null, source = 'erased', result_count = 0,
    baseline_count = 0
where run_key in (from chosen);
