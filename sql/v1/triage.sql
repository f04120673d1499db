-- One row per decision that someone has made and not undone: an ack, mute, alias, annotate or
-- forget.
with restarts as (
    select project, runner, sha, min(commit_order) as commit_order
    from analysis.restarts
    inner join analysis.measured_commits using (runner_key, position)
    where branch is null
    group by all
),

decisions as (
    select 'ack' as decision, incidents.project, incident_id, note, owner, link, cause, decided_at
    from store.acks
    left join store.incidents using (incident_id)
    union all by name
    select 'mute' as decision, project, pattern, metric, note, decided_at
    from store.mutes
    union all by name
    select 'alias' as decision, project, old_test_id, new_test_id, decided_at
    from store.aliases
    union all by name
    select 'annotate' as decision, annotations.*, commit_order
    from store.annotations
    left join restarts
        on
            annotations.project = restarts.project
            and annotations.runner = restarts.runner
            and analysis.is_same_commit(restarts.sha, commit_sha)
    union all by name
    select
        'forget' as decision, project, runner, commit_sha, run_id, source,
        forgotten_at as decided_at
    from analysis.runs
    where forgotten_at is not null
)

select
    decision,
    project,
    incident_id,
    pattern,
    old_test_id,
    new_test_id,
    runner,
    commit_sha,
    commit_order,
    run_id,
    source,
    note,
    decided_at,
    metric,
    owner,
    link,
    cause
from decisions
order by decided_at, run_id
