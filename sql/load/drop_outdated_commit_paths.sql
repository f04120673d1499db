-- Removes what the `latest` readings of the same commits add to.
delete from store.commit_paths
where (project, sha) in (select project, sha from (from latest except from store.commit_paths))
