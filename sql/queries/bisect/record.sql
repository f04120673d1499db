-- Stores a bisection. One of a plain range that proves a drop also speaks for an incident of that
-- test whose range holds the culprit.
insert into store.bisections by name
select
    $bisection_id as bisection_id,
    now() at time zone 'UTC' as decided_at,
    $project as project,
    coalesce($incident_id::integer, (
        select min(incident_id)
        from analysis.suspects
        inner join analysis.incidents using (incident_id)
        where
            $outcome = 'culprit' and $change_pct::double < 0 and suspects.commit_sha = $commit_sha
            and analysis.short_id($test_id) in [analysis.short_id(id) for id in test_ids]
    )) as incident_id,
    $test_id as test_id,
    $outcome as outcome,
    $previous_sha as previous_sha,
    $commit_sha as commit_sha,
    $commit_title as commit_title,
    $change_pct as change_pct,
    $runs as runs
