-- One row per runner and commit with drops of main that deserve an incident, with the `cluster` of
-- spots that it belongs to. Narrow ranges rank first, and each spot follows the best one that
-- overlaps it, so a runner that measures seldom cannot chain separate events together.
-- needs findings
with ranked as materialized (
    select
        project, runner_key, step_position, is_suite_wide,
        min(commit_order) as last,
        max(previous_order) + 1 as first,
        list(test_id) as test_ids,
        row_number() over (
            order by
                project, last - first, count(*) desc, last, any_value(runner),
                any_value(environment), is_suite_wide
        ) as spot_rank
    from findings
    where verdict != 'noisy' and branch is null
    group by project, runner_key, step_position, is_suite_wide
)

select
    own.runner_key, own.step_position, is_suite_wide, own.spot_rank,
    min(other.spot_rank) as cluster
from ranked as own
inner join ranked as other using (project, is_suite_wide)
where own.spot_rank = other.spot_rank or (
    own.first <= other.last and other.first <= own.last and (
        own.runner_key = other.runner_key
        or own.last = other.last
        or list_has_any(own.test_ids, other.test_ids)
    )
)
group by all
