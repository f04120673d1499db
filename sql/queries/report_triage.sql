-- One row per decision, newest first. Forgotten runs, and the paths they came from, stay private.
select
    decision,
    project,
    incident_id,
    pattern,
    old_test_id,
    new_test_id,
    runner,
    commit_sha,
    (
        select min(commits.commit_order)
        from v1.commits
        where
            commits.project = triage.project
            and (
                starts_with(commits.commit_sha, triage.commit_sha)
                or starts_with(triage.commit_sha, commits.commit_sha)
            )
    ) as commit_order,
    note,
    decided_at
from v1.triage
where decision != 'forget'
order by decided_at desc
