-- One row per main commit that a run names, in order: git's, else by commit time, else by run
-- time, else by pull request number.
-- kept
with based as (
    select
        *,
        coalesce(landed_at, committed_at, first_run_at) as dated_at,
        case
            when is_off_main then 'off_main'
            when git_position is not null then 'git'
            when committed_at is not null and landed_at is null then 'commit_time'
            when first_run_at is not null then 'run_time'
            when first_pr is not null then 'pr_number'
            else 'unknown'
        end as order_basis
    from commit_facts
),

-- Along git's history time may not run backwards, so that the other commits can be committed in.
timed as (
    select
        *,
        if(
            order_basis = 'git',
            max(coalesce(dated_at, '-infinity')) over (
                partition by project, order_basis order by git_position
            ),
            dated_at
        ) as sorted_at
    from based
    where order_basis in ('git', 'commit_time', 'run_time')
),

dated as (
    select
        project,
        commit_ref,
        coalesce(merged_pr, first_pr) as near_pr,
        row_number() over (
            partition by project
            order by sorted_at, git_position, first_run_at, near_pr, commit_ref
        ) as place
    from timed
),

-- The nth lowest pull request number is paired with the nth place, since single pull requests
-- merge far out of order.
milestones as (
    select project, pr, min(place) as place
    from (
        select
            project, unnest(list_sort(list(near_pr))) as pr, unnest(list_sort(list(place))) as place
        from dated
        where near_pr is not null
        group by project
    )
    group by project, pr
),

places as (
    select project, commit_ref, place, null as pr from dated
    union all
    select based.project, commit_ref, milestones.place - 0.5, first_pr
    from based
    asof left join milestones on based.project = milestones.project and first_pr <= milestones.pr
    where order_basis = 'pr_number'
),

ordered as (
    select
        project,
        commit_ref,
        row_number() over (
            partition by project order by place nulls last, pr, commit_ref
        ) as commit_order
    from places
)

select
    project,
    commit_ref,
    commit_sha,
    commit_order::integer as commit_order,
    order_basis,
    committed_at,
    commit_title,
    merged_pr,
    dated_at,
    git_position,
    fork_position,
    depth,
    author
from based
left join ordered using (project, commit_ref)
