-- Removes what the `incoming` git histories no longer say about their projects.
delete from store.git_commits as stored
where
    project in (select project from incoming)
    and not exists (
        select 1
        from incoming
        where
            incoming.project = stored.project
            and incoming.sha = stored.sha
            and incoming.position is not distinct from stored.position
    )
