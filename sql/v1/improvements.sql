-- One row per project and commit range in which tests got faster.
with recoveries as (
    select series_key, recovered_ref as commit_ref, -sum(size) as regained
    from analysis.findings
    where is_recovered
    group by series_key, recovered_ref
),

grouped as (
    select
        incident_id,
        min(measured_at) as measured_at,
        min(committed_at) as committed_at,
        min(commit_title) as commit_title,
        list_sort(list(distinct runner)) as runners,
        list(test_id order by change_pct desc, test_id) as ranked_ids,
        max(change_pct) as best_change_pct,
        round(median(change_pct), 2) as typical_change_pct,
        -- A gain is new ground, or has outlasted later drops, if half of it is or has.
        case
            when bool_and((1 + latest_pct / 100) ** 2 <= 1 + change_pct / 100) then 'lost'
            when bool_and(size <= 2 * coalesce(regained, 0)) then 'recovery'
            else 'standing'
        end as status
    from (
        select incident_id, unnest(moves, recursive := true)
        from analysis.shifts where incident_id < 0
    )
    inner join analysis.findings using (series_key, test_id, step_position)
    left join recoveries using (series_key, commit_ref)
    group by incident_id
),

ranges as (
    select
        incident_id,
        case when bool_and(is_range_whole) then count(*)::integer end as commits,
        list(distinct pr order by pr) filter (pr is not null and not is_cleared) as prs,
        case
            when bool_or(touches is not null and not is_cleared) then true
            when bool_and(is_range_whole and is_cleared) then false
        end as is_from_commits
    from analysis.suspects
    group by incident_id
)

select
    project, commit_sha, previous_sha, commit_order, commit_title, measured_at, runners,
    len(test_ids)::integer as tests,
    list_filter(ranked_ids, lambda id, place: list_position(ranked_ids, id) = place) as test_ids,
    best_change_pct, typical_change_pct, is_suite_wide, commits, coalesce(prs, []) as prs,
    is_from_commits, committed_at, status, cause, cause_reason
from grouped
inner join analysis.shifts using (incident_id)
inner join analysis.causes using (incident_id)
left join ranges using (incident_id)
