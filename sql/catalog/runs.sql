-- One row per run, forgotten ones too. `runner_key` is a branch's where the main commit is on that
-- branch, and `position` is that runner's commit at or before the main commit.
-- `off_main_reason` says why it, or a pull request's baseline, is not on main's trend line.
-- kept
with ids as (
    select
        run_key,
        concat_ws(
            chr(31), project, runner, environment, figures_digest,
            coalesce('#' || pr, concat(commit_sha, ' ', stated_run_at))
        ) as contents,
        -- Later pushes of a pull request that repeat its values are told apart by their commits.
        if(
            row_number() over same = 1,
            contents,
            concat_ws(chr(31), contents, commit_sha, base_sha, stated_run_at)
        ) as identity
    from run_facts
    window same as (partition by contents order by stated_run_at, commit_sha, base_sha)
),

placed as (
    select
        run_key,
        coalesce(branches.runner_key, run_facts.runner_key) as runner_key,
        branches.runner_key is not null as is_on_branch,
        run_key in (select run_key from commit_runs) as is_on_trend,
        if(is_off_main and commits.order_basis != 'git', 'off_main', commits.order_basis)
            as order_basis,
        commits.commit_order, commits.committed_at, commits.commit_title, position
    from run_facts
    left join commits using (project, commit_ref)
    left join branch_runners as branches
        on run_facts.runner_key = main_runner_key and side_branch = branches.branch
    asof left join (from measured_commits where not is_inherited) as measured
        on coalesce(branches.runner_key, run_facts.runner_key) = measured.runner_key
        and commits.place >= measured.place
)

select
    left(md5(identity), 12) as run_id,
    placed.* exclude (is_on_branch, position),
    if(is_on_branch or commit_order is not null, position, null) as position,
    run_facts.* exclude (run_key, runner_key, committed_at, commit_title, git_position),
    case
        when forgotten_at is not null or is_on_trend and not is_on_branch then null
        when pr is not null then case
            when is_baseline_copy then 'copied_baseline'
            when baseline_count = 0 or is_on_trend then null
            when is_uncommitted then 'dirty_baseline'
            when order_basis = 'off_main' or is_off_main then 'base_off_main'
        end
        when is_uncommitted then 'dirty'
        when is_on_trend then 'branch'
        when order_basis = 'unknown' then 'undated'
        when side_branch is not null then 'short_branch'
        else 'not_on_main'
    end as off_main_reason
from run_facts
inner join placed using (run_key)
inner join ids using (run_key)
