-- Removes what the `latest` git histories contradict. A commit off main that they lack stays, as
-- another clone need not have every branch.
delete from store.git_commits
where (project, sha) in (
    select project, sha
    from (from store.git_commits semi join latest using (project) except from latest)
    where position is not null or (project, sha) in (select project, sha from latest)
)
