-- One row per run, forgotten ones too, with its main commit (its own, or a pull request's base)
-- and whether that is on main. Git knows best, and then the branch that the sources name.
with stated as materialized (
    select
        runs.* replace (
            coalesce(own.full_sha, commit_sha) as commit_sha,
            coalesce(base.full_sha, base_sha) as base_sha,
            from_json(metadata, '"map(varchar, varchar)"') as metadata
        ),
        runners.project,
        runner,
        environment,
        if(pr is null, branch, coalesce(runs.base_branch, target)) as named_branch,
        if((runners.project, named_branch) in (from main_branches), null, named_branch)
            as named_side,
        target,
        target_sha,
        is_stack_bottom
    from store.runs
    inner join store.runners using (runner_key)
    left join (
        select project, pr, base_branch as target, base_sha as target_sha, is_stack_bottom
        from store.pull_requests
    ) using (project, pr)
    left join full_shas as own on runners.project = own.project and commit_sha = own.sha
    left join full_shas as base on runners.project = base.project and base_sha = base.sha
),

-- Each commit that git knows, or that was measured as main. `main_twin` is itself if it is on main,
-- or else the commit of main that has the same files.
known as materialized (
    select
        project,
        sha,
        branch as git_branch,
        if(git.sha is null, null, position is not null) as is_main_by_git,
        if(is_main_by_git is false, twin_sha, sha) as main_twin
    from store.git_commits as git
    full join (
        select distinct project, commit_sha as sha
        from stated
        where pr is null and not is_off_main and forgotten_at is null and named_side is null
    ) using (project, sha)
),

judged as (
    select
        stated.*,
        known.git_branch,
        if(pr is null, commit_sha, coalesce(known.main_twin, base_sha)) as main_sha,
        case
            when pr is null
                then coalesce(known.is_main_by_git, not is_off_main and named_side is null)
            when is_off_main then false
            -- Dr. CI names the merge base, whatever lies between that and the baseline. So of a
            -- stack of pull requests, only the bottom one has measured it.
            when is_commit_inferred and target is not null
                then coalesce(bottom.main_twin = base_sha or is_stack_bottom, false)
            else known.main_twin is not null or known.sha is null and named_side is null
        end as is_on_main
    from stated
    left join known
        on stated.project = known.project and if(pr is null, commit_sha, base_sha) = known.sha
    left join known as bottom on stated.project = bottom.project and target_sha = bottom.sha
)

select
    * exclude (
        named_branch, named_side, git_branch, is_on_main, target, target_sha, is_stack_bottom
    ) replace (
        not is_on_main as is_off_main,
        if(is_misdated, null, run_at) as run_at,
        if(pr is null, coalesce(branch, git_branch), branch) as branch
    ),
    run_at as stated_run_at,
    -- The branch other than main whose history the main commit belongs to.
    if(is_on_main, null, coalesce(named_side, git_branch)) as side_branch,
    -- Stands in for the sha where a source names no commit.
    coalesce(main_sha, 'base of #' || pr, 'run at ' || run_at) as commit_ref,
    metadata['cpu'] as cpu,
    -- The model that measured the main commit.
    if(pr is null, cpu, coalesce(metadata['baseline.cpu'], cpu)) as main_cpu,
    if(pr is null, is_dirty, metadata['baseline.dirty'] is not null)
        and metadata['dirty'] is distinct from 'ignored' as is_uncommitted,
    forgotten_at is null and not is_uncommitted
        and (pr is null or baseline_count > 0 and not is_baseline_copy) as measures_main_commit
from judged
