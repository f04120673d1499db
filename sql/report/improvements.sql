-- One row per project, with its improvements and the changes in each, newest first, as
-- JSON.
with gains as (
    select
        project,
        commit_order,
        is_suite_wide,
        list(
            struct_pack(
                project, runner, environment, test_id, metric, commit_order, change_pct,
                rise_pct := rise_pct(level_before, level_after, higher_is_better),
                level_before, level_after
            )
            order by change_pct desc, test_id, metric, runner, environment
        ) as changes
    from v1.improvements
    inner join v1.change_points using (project, commit_order, is_suite_wide)
    where
        change_pct > 0 and change_pct <= best_change_pct
        and list_contains(test_ids, test_id) and list_contains(runners, runner)
    group by all
)

select
    project,
    to_json(list(
        struct_pack(
            project, commit_order, commit_sha, previous_sha, commit_title, commits, status,
            measured_at := coalesce(committed_at, measured_at),
            best_change_pct, typical_change_pct, is_suite_wide, is_from_commits, prs, changes
        )
        order by commit_order desc, is_suite_wide
    )) as payload
from v1.improvements
inner join gains using (project, commit_order, is_suite_wide)
group by project
order by project
