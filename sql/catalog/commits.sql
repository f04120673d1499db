-- One row per main commit that a run names, in order: git's, else by commit time, else by run
-- time, else by pull request number. `commit_order` counts main's, and `place` counts them all.
-- kept
with stated as (
    select
        project,
        commit_ref,
        max(main_sha) as sha,
        min(committed_at) filter (not is_author_date) as stated_at,
        min(committed_at) as written_at,
        min(commit_title) as stated_title,
        -- A pull request may be measured long after its base was made, so runs of main come first.
        coalesce(min(run_at) filter (pr is null), min(run_at)) as first_run_at,
        min(git_position) as stated_position,
        bool_and(is_off_main) as is_stated_off_main,
        min(pr) as first_pr
    from run_facts
    where forgotten_at is null
    group by project, commit_ref
),

clones as (
    select project, max(committed_at) as tip_at
    from store.git_commits
    where position is not null
    group by project
),

based as (
    select
        project, commit_ref, sha as commit_sha, first_run_at, first_pr, fork_position, author,
        coalesce(git.committed_at, stated_at, written_at) as committed_at,
        coalesce(git.committed_at, stated_at, landed_at, written_at, first_run_at) as dated_at,
        coalesce(title, stated_title) as commit_title,
        pr as merged_pr,
        if(tip_at is null, stated_position, position) as git_position,
        coalesce(git_position, depth) as git_step,
        case
            when position is not null then 'git'
            when git.sha is not null or is_stated_off_main then 'off_main'
            -- One that git has never heard of was rewritten, unless it is newer than the clone.
            when sha is not null and dated_at < tip_at then 'off_main'
            when git_position is not null then 'git'
            when stated_at is not null or written_at is not null and landed_at is null
                then 'commit_time'
            when first_run_at is not null then 'run_time'
            when first_pr is not null then 'pr_number'
            else 'unknown'
        end as order_basis
    from stated
    left join landing_times using (project, commit_ref)
    left join clones using (project)
    left join store.git_commits as git using (project, sha)
    left join merge_commits using (project, sha)
),

-- Along git's history time may not run backwards, so that the other commits can be fitted in.
timed as (
    select
        *,
        if(git_step is null, dated_at, max(coalesce(dated_at, '-infinity')) over history)
            as sorted_at
    from based
    window history as (partition by project, order_basis, fork_position order by git_step)
),

dated as materialized (
    select
        *,
        coalesce(merged_pr, first_pr) as near_pr,
        row_number() over (
            partition by project order by sorted_at, git_step, first_run_at, near_pr, commit_ref
        ) as turn
    from timed
),

-- The nth lowest pull request number is paired with the nth turn, since single pull requests merge
-- far out of order.
milestones as (
    select project, unnest(list_sort(list(near_pr))) as pr, unnest(list_sort(list(turn))) as before
    from dated
    where near_pr is not null and sorted_at is not null and order_basis != 'off_main'
    group by project
),

placed as (
    select
        dated.*,
        order_basis not in ('off_main', 'unknown') as is_on_main,
        row_number() over (
            partition by dated.project
            order by if(order_basis = 'pr_number', before - 0.5, turn), first_pr, commit_ref
        ) as place
    from dated
    asof left join (select project, pr, min(before) as before from milestones group by all) as next
        on dated.project = next.project and first_pr <= pr
)

select
    project, commit_ref, commit_sha, place, order_basis, committed_at, commit_title, merged_pr,
    dated_at, git_position, fork_position, author,
    if(is_on_main, sum(is_on_main::integer) over (partition by project order by place), null)
        ::integer as commit_order
from placed
