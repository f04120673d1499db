-- One row per project and commit range in which tests got faster and have stayed so. A recovery is
-- no improvement: see `recovered_sha` in incidents.
with recoveries as (
    select series_key, recovered_ref as commit_ref, -sum(size) as regained
    from analysis.findings
    where is_recovered
    group by series_key, recovered_ref
),

-- At least half of a gain must be new ground, and half must have outlasted later drops.
rises as (
    select findings.*
    from analysis.findings
    left join recoveries using (series_key, commit_ref)
    where
        size > 2 * coalesce(regained, 0)
        and (1 + latest_pct / 100) ** 2 > 1 + change_pct / 100
        and is_confirmed
        and not is_muted
),

-- Where runners or tests skipped commits, the narrowest range holds for them all.
grouped as (
    select
        project,
        commit_order,
        is_suite_wide,
        max(previous_order) as previous_order,
        any_value(commit_sha) as commit_sha,
        arg_max_null(previous_sha, previous_order) as previous_sha,
        any_value(commit_title) as commit_title,
        min(measured_at) as measured_at,
        list_sort(list(distinct runner)) as runners,
        list(test_id order by change_pct desc, test_id) as ranked_ids,
        max(change_pct) as best_change_pct,
        round(median(change_pct), 2) as typical_change_pct
    from rises
    group by project, commit_order, is_suite_wide
),

felt as (
    select project, sha, bool_or(is_felt) as is_felt
    from analysis.changed_paths
    group by project, sha
),

ranges as (
    select
        project,
        previous_order,
        commit_order,
        case when bool_and(is_range_whole) then count(*)::integer end as commits,
        list(distinct pr order by pr) filter (pr is not null and is_felt is not false) as prs,
        case
            when bool_or(is_felt) then true
            when bool_and(is_range_whole and is_felt is not null) then false
        end as is_from_commits
    from analysis.range_commits
    left join felt using (project, sha)
    group by project, previous_order, commit_order
)

select
    project,
    commit_sha,
    previous_sha,
    commit_order,
    commit_title,
    measured_at,
    runners,
    len(list_distinct(ranked_ids))::integer as tests,
    list_filter(ranked_ids, lambda id, place: list_position(ranked_ids, id) = place) as test_ids,
    best_change_pct,
    typical_change_pct,
    is_suite_wide,
    commits,
    coalesce(prs, []) as prs,
    is_from_commits
from grouped
left join ranges using (project, previous_order, commit_order)
