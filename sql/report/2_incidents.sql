-- What the report shows of incidents and improvements.

-- One row per incident, with its slowdowns. A card names a few suspects, but only counts dozens.
create temp view page_incidents as
with slowdowns as (
    select
        incident_id,
        list(page_steps order by not is_counted, change_pct, test_id, metric, runner, environment)
            as steps
    from page_steps
    group by all
),

likeliest as (
    select
        incident_id,
        count(*) as suspect_count,
        case
            when count(*) <= analysis.most_named_suspects()
                then list({commit_sha: commit_sha, pr: pr, title: title} order by rank)[:3]
        end as suspects
    from v1.suspects
    where not is_cleared
    group by all
),

blamed as (
    select incident_id, list(distinct pr order by pr) as blamed_prs from v1.pr_verdicts group by all
)

select
    project, incident_id, status, verdict, is_stale, commit_sha, previous_sha, commits,
    coalesce(committed_at, measured_at) as dated_at,
    worst_change_pct as largest_pct,
    typical_change_pct, reason, cause, cause_reason, is_cause_proven, culprit_sha, note, owner,
    link, blamed_prs, suspects, suspect_count, steps
from v1.incidents
inner join slowdowns using (incident_id)
left join likeliest using (incident_id)
left join blamed using (incident_id)
order by rank;

-- One row per incident, with what only its own page shows.
create temp view page_causes as
select
    project,
    incident_id,
    next_steps.reason as next_step,
    array(from v1.evidence as fact select fact where incident_id = own.incident_id order by rank)
        as evidence,
    array(from v1.suspects as one select one where incident_id = own.incident_id order by rank)
        as suspects,
    array(
        from v1.profile_changes as grown select grown
        where incident_id = own.incident_id and growth_pct > 0
        order by growth_pct desc, function_name
    )[:10] as profile
from v1.incidents as own
left join v1.next_steps using (incident_id);

-- One row per incident that no longer stands, so that its address still answers.
create temp view page_withdrawn as
select project, incident_id, test_ids, withdrawn_at, reason, merged_into
from v1.withdrawn_incidents;

-- One row per improvement, with the gains in it.
create temp view page_improvements as
select
    project, commit_order, status, gain.commit_sha, gain.previous_sha, commit_title, commits,
    coalesce(committed_at, measured_at) as dated_at,
    best_change_pct as largest_pct,
    typical_change_pct, is_suite_wide, is_from_commits, prs,
    list(page_steps order by change_pct desc, test_id, metric, runner, environment) as steps
from v1.improvements as gain
inner join page_steps using (project, commit_order, is_suite_wide)
where change_pct between 0 and best_change_pct and test_id in test_ids and runner in runners
group by all
order by commit_order desc, is_suite_wide;
