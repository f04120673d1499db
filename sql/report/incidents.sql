-- One row per incident, by rank, with the slowdowns in it and its likeliest suspects.
with slowdowns as (
    select
        incident_id,
        list(
            struct_pack(
                project, runner, environment, test_id, metric, commit_order, change_pct,
                rise_pct := rise_pct(level_before, level_after, higher_is_better),
                level_before, level_after, verdict, reason, is_muted, is_counted
            )
            order by not is_counted, change_pct, test_id, metric, runner, environment
        ) as changes
    from v1.regressions
    where incident_id is not null
    group by incident_id
),

culprits as (
    select incident_id, list(distinct pr order by pr) as blamed_prs
    from v1.pr_verdicts
    where incident_id is not null
    group by incident_id
),

-- A card has room for three, and the incident's own page lists them all. Dozens are only counted.
likeliest as (
    select
        incident_id,
        case
            when count(*) <= analysis.most_named_suspects()
                then list(struct_pack(commit_sha, pr, title) order by rank)[:3]
        end as suspects,
        count(*) as suspect_count
    from v1.suspects
    where not is_cleared
    group by incident_id
)

select
    incident_id,
    project,
    status,
    verdict,
    is_stale,
    commit_sha,
    previous_sha,
    commits,
    coalesce(committed_at, measured_at) as measured_at,
    worst_change_pct,
    typical_change_pct,
    reason,
    cause,
    cause_reason,
    is_cause_proven,
    culprit_sha,
    note,
    owner,
    link,
    blamed_prs,
    suspects,
    coalesce(suspect_count, 0) as suspect_count,
    changes
from v1.incidents
inner join slowdowns using (incident_id)
left join culprits using (incident_id)
left join likeliest using (incident_id)
order by rank
