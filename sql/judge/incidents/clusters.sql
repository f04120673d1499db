-- One row per drop that deserves an incident, with the group of drops that it belongs to.
with recursive drops as (
    select * from findings where verdict != 'noisy'
),

spots as (
    select
        project, lane_key, position, is_suite_wide,
        any_value(commit_order) as commit_order,
        max(previous_order) as previous_order,
        count(*) as tests,
        list(test_id) as test_ids,
        max(abs(change_pct) / noise_pct) < analysis.sharp_step_sigma() as is_vague,
        median(abs(change_pct) / noise_pct) < analysis.settled_step_sigma() as is_unsettled,
        row_number() over (
            partition by project
            order by
                any_value(commit_order) - max(previous_order), count(*) desc,
                any_value(commit_order), any_value(runner), any_value(environment), is_suite_wide
        ) as rank
    from drops
    group by project, lane_key, position, is_suite_wide
),

-- Each spot follows the best-ranked one that it could be the same event as. Narrow commit ranges
-- rank first, so a runner that measures seldom cannot chain separate events together.
follows as (
    select project, rank, min(other_rank) as leader
    from (
        select spots.project, spots.rank, other.rank as other_rank
        from spots
        inner join spots as other using (project, lane_key, is_suite_wide)
        where
            abs(spots.position - other.position) <= case
                -- Many clear steps at one commit are an event of their own, however near another.
                when
                    is_suite_wide
                    and (
                        spots.is_unsettled
                        or spots.tests < analysis.straggler_share() * other.tests
                    )
                    then analysis.suite_step_reach()
                when spots.is_vague then analysis.vague_step_reach()
                else 0
            end
        union all
        select spots.project, spots.rank, other.rank
        from spots
        inner join spots as other using (project, is_suite_wide)
        where
            spots.lane_key != other.lane_key
            and spots.previous_order < other.commit_order
            and other.previous_order < spots.commit_order
            and (
                spots.commit_order = other.commit_order
                or list_has_any(spots.test_ids, other.test_ids)
            )
    )
    group by project, rank
),

roots as (
    select project, rank, leader as root from follows where leader = rank
    union all
    select follows.project, follows.rank, root
    from follows
    inner join roots on follows.project = roots.project and leader = roots.rank
    where leader != follows.rank
)

select series_key, drops.position, drops.project, root, rank as spot_rank
from drops
inner join spots using (project, lane_key, position, is_suite_wide)
inner join roots using (project, rank)
