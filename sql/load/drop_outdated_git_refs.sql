-- Removes the names that the `latest` ones of their project and kind do not repeat.
delete from store.git_refs
where (project, kind, name) in (
    select project, kind, name
    from (from store.git_refs semi join latest using (project, kind) except from latest)
)
