-- One row per run, forgotten ones too. `runner_key` is a branch's where the main commit is on that
-- branch, and `position` is that runner's commit at or before the main commit.
-- `off_main_reason` says why it, or a pull request's baseline, is not on main's trend line.
-- kept
with contents as (
    select
        run_key, commit_sha, base_sha, stated_run_at as run_at,
        concat_ws(
            chr(31), project, runner, environment, figures_digest,
            coalesce('#' || pr, concat(commit_sha, ' ', stated_run_at))
        ) as text
    from run_facts
),

-- Later pushes of a pull request that repeat its values are told apart by their commits.
ids as (
    select
        run_key,
        left(md5(if(
            row_number() over (partition by text order by run_at, commit_sha, base_sha) = 1,
            text,
            concat_ws(chr(31), text, commit_sha, base_sha, run_at)
        )), 12) as run_id
    from contents
),

placed as (
    select
        run_key,
        coalesce(branches.runner_key, run_facts.runner_key) as runner_key,
        branches.runner_key is not null as is_on_branch,
        if(is_on_branch or commit_order is not null, place, null) as place,
        if(is_off_main and order_basis != 'git', 'off_main', order_basis) as order_basis,
        commit_order,
        commits.committed_at,
        commits.commit_title
    from run_facts
    left join commits using (project, commit_ref)
    left join branch_runners as branches
        on run_facts.runner_key = main_runner_key and side_branch = branches.branch
),

positioned as (
    select
        placed.* exclude (place),
        position,
        run_key in (select run_key from commit_runs) as is_on_trend
    from placed
    asof left join (from measured_commits where not is_inherited) as measured
        on placed.runner_key = measured.runner_key and placed.place >= measured.place
)

select
    run_id,
    positioned.* exclude (is_on_branch),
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
inner join positioned using (run_key)
inner join ids using (run_key)
