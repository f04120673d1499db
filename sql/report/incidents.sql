-- One row per incident, gravest first, with the slowdowns in it and its suspects. Its size is that
-- of the slowdowns that still stand or, if all are muted or recovered, of them all.
with members as (
    select
        *,
        is_muted or verdict = 'recovered' as is_closed,
        is_closed = bool_and(is_closed) over (partition by incident_id) as is_counted
    from v1.regressions
    where incident_id is not null
),

slowdowns as (
    select
        incident_id,
        list(
            struct_pack(
                project, runner, environment, test_id, metric, unit, commit_order,
                change_pct, level_before, level_after, verdict, reason, is_muted, is_counted
            )
            order by is_muted, verdict = 'recovered', change_pct, test_id, metric, runner, environment
        ) as changes,
        min(change_pct) filter (is_counted) as worst_change_pct,
        median(change_pct) filter (is_counted) as typical_change_pct
    from members
    group by incident_id
),

merges as (
    select project, merged_pr as pr, min(commit_title) as commit_title
    from v1.commits
    group by all
),

suspects as (
    select
        incident_id,
        list({ pr: pr, title: coalesce(pull_requests.title, merges.commit_title) } order by pr) as suspects
    from (select incident_id, project, unnest(suspect_prs) as pr from v1.incidents)
    left join v1.pull_requests using (project, pr)
    left join merges using (project, pr)
    group by incident_id
)

select
    incident_id,
    project,
    status,
    verdict,
    commit_sha,
    previous_sha,
    commit_title,
    measured_at,
    runners,
    tests,
    slowdowns.worst_change_pct,
    slowdowns.typical_change_pct,
    reason,
    note,
    changes,
    suspects
from v1.incidents
inner join slowdowns using (incident_id)
left join suspects using (incident_id)
order by
    analysis.gravity(verdict),
    slowdowns.worst_change_pct,
    incident_id
