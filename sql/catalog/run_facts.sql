-- One row per run, forgotten ones too, with its main commit (its own, or a pull request's base)
-- and whether that is on main. Git knows best, and then the branch that the sources name.
with measured_on_main as (
    select distinct project, commit_sha as sha
    from stated_runs
    left join main_branches using (project, branch)
    where
        pr is null and not is_off_main and forgotten_at is null
        and (stated_runs.branch is null or main_branches.branch is not null)
),

-- Each known spelling of a state of main, with the commit that it is.
main_states as (
    select project, sha, if(position is null, twin_sha, sha) as main_sha from store.git_commits
    union all
    select project, sha, sha from measured_on_main anti join store.git_commits using (project, sha)
),

pulls as (
    select pulls.project, pr, base_branch, is_stack_bottom, main_sha as bottom_sha
    from store.pull_requests as pulls
    left join main_states on pulls.project = main_states.project and base_sha = sha
    where base_branch is not null
),

based as (
    select
        runs.*,
        if(pr is null, runs.branch, coalesce(runs.base_branch, pulls.base_branch)) as named_branch,
        if(pr is null, commit_sha, coalesce(base.main_sha, base_sha)) as main_sha,
        case
            when pr is null then null
            when is_off_main then false
            -- Dr. CI names the merge base, whatever lies between that and the baseline. So of a
            -- stack of pull requests, only the bottom one has measured it.
            when is_commit_inferred and pulls.base_branch is not null
                then coalesce(bottom_sha = base_sha or is_stack_bottom, false)
            when base.main_sha is not null then true
        end as is_base_on_main
    from stated_runs as runs
    left join pulls using (project, pr)
    left join main_states as base on runs.project = base.project and base_sha = base.sha
),

judged as (
    select
        based.*,
        git.branch as git_branch,
        if(main_branches.branch is null, named_branch, null) as side_branch,
        coalesce(
            is_base_on_main,
            if(git.sha is null, null, git.position is not null),
            not is_off_main and side_branch is null
        ) as is_on_main
    from based
    left join store.git_commits as git on based.project = git.project and main_sha = git.sha
    left join main_branches
        on based.project = main_branches.project and named_branch = main_branches.branch
)

select
    * exclude (named_branch, is_base_on_main, is_on_main, git_branch, side_branch) replace (
        not is_on_main as is_off_main,
        if(pr is null, coalesce(branch, git_branch), branch) as branch
    ),
    -- The branch other than main whose history the main commit belongs to.
    if(is_on_main, null, coalesce(side_branch, git_branch)) as side_branch,
    -- Stands in for the sha where a source names no commit.
    coalesce(main_sha, 'base of #' || pr, 'run at ' || stated_run_at) as commit_ref,
    metadata['cpu'] as cpu,
    -- The model that measured the main commit.
    if(pr is null, cpu, coalesce(metadata['baseline.cpu'], cpu)) as main_cpu,
    if(pr is null, is_dirty, metadata['baseline.dirty'] is not null)
    and metadata['dirty'] is distinct from 'ignored' as is_uncommitted,
    forgotten_at is null
    and not is_uncommitted
    and (pr is null or (baseline_count > 0 and not is_baseline_copy)) as measures_main_commit
from judged
