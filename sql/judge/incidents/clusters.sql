-- One row per drop of main that deserves an incident, with the group of drops that it belongs to.
with recursive drops as (
    select * from findings where verdict != 'noisy' and branch is null
),

spots as (
    select
        project, runner_key, step_position, is_suite_wide,
        min(commit_order) as commit_order,
        max(previous_order) as previous_order,
        list(test_id) as test_ids,
        row_number() over (
            partition by project
            order by
                min(commit_order) - max(previous_order), count(*) desc,
                min(commit_order), any_value(runner), any_value(environment), is_suite_wide
        ) as rank
    from drops
    group by project, runner_key, step_position, is_suite_wide
),

-- Each spot follows the best-ranked one whose commits overlap its own. Narrow ranges rank first, so
-- a runner that measures seldom cannot chain separate events together.
follows as (
    select project, spots.rank, min(other.rank) as leader
    from spots
    inner join spots as other using (project, is_suite_wide)
    where spots.rank = other.rank or (
        spots.previous_order < other.commit_order
        and other.previous_order < spots.commit_order
        and (
            spots.runner_key = other.runner_key
            or spots.commit_order = other.commit_order
            or list_has_any(spots.test_ids, other.test_ids)
        )
    )
    group by project, spots.rank
),

roots as (
    select project, rank, leader as root from follows where leader = rank
    union all
    select follows.project, follows.rank, root
    from follows
    inner join roots on follows.project = roots.project and leader = roots.rank
    where leader != follows.rank
)

select drops.*, root, rank as spot_rank
from drops
inner join spots using (project, runner_key, step_position, is_suite_wide)
inner join roots using (project, rank)
