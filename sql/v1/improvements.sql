-- One row per project and commit range in which tests got faster.
with recoveries as (
    select series_key, recovered_ref as commit_ref, -sum(size) as regained
    from analysis.findings
    where is_recovered
    group by series_key, recovered_ref
),

-- A gain is new ground, or has outlasted later drops, if half of it is or has.
fates as (
    select
        incident_id,
        min(measured_at) as first_at,
        case
            when bool_and((1 + latest_pct / 100) ** 2 <= 1 + change_pct / 100) then 'lost'
            when bool_and(size <= 2 * coalesce(regained, 0)) then 'recovery'
            else 'standing'
        end as status
    from (select incident_id, unnest(moves, recursive := true) from analysis.shifts)
    inner join analysis.findings using (series_key, step_position)
    left join recoveries using (series_key, commit_ref)
    where incident_id < 0
    group by incident_id
),

credits as (
    select
        incident_id,
        list(distinct pr order by pr) filter (pr is not null and not is_cleared) as prs,
        case
            when bool_or(touches is not null and not is_cleared) then true
            when bool_and(is_range_whole and is_cleared) then false
        end as is_from_commits
    from analysis.suspects
    group by incident_id
)

select
    project, commit_sha, previous_sha, commit_order, commit_title, first_at as measured_at, runners,
    tests, test_ids, largest_change_pct as best_change_pct, typical_change_pct, is_suite_wide,
    commits, coalesce(prs, []) as prs, is_from_commits, committed_at, status, cause, cause_reason
from fates
inner join analysis.shifts using (incident_id)
inner join analysis.causes using (incident_id)
inner join analysis.ranges using (incident_id)
left join credits using (incident_id)
