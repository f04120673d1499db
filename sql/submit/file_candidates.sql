-- One row per commit to judge and runner. It is judged on the trend line of the branch that it is
-- meant for, or else on main's: at its base commit, where that can be placed, or at the latest.
-- `incoming` has the runs of the staged files.
create or replace temp table candidates as
with given as (
    select distinct * exclude (run_key, is_baseline, is_baseline_copy, cpu) from incoming
),

routed as (
    select
        given.* replace (coalesce(branch_runners.runner_key, given.runner_key) as runner_key),
        branch_runners.branch,
        if(branch_runners.branch is null, coalesce(base_sha, tips.sha), base_sha) as start_sha
    from given
    left join analysis.branch_runners
        on given.runner_key = main_runner_key and target_branch = branch_runners.branch
    left join store.git_refs as tips
        on given.project = tips.project and target_branch = tips.name and kind = 'branch'
),

forks as (
    select candidate_key, max(coalesce(git.position, fork_position)) as fork_position
    from routed
    inner join store.git_commits as git
        on routed.project = git.project and left(start_sha, 7) = left(sha, 7)
    where routed.branch is null and analysis.is_same_commit(start_sha, sha)
    group by candidate_key
),

candidates as (
    select
        candidate_key, position, git_position,
        base_sha is not null and analysis.is_same_commit(measured.commit_sha, base_sha) as is_base
    from routed
    inner join analysis.measured_commits as measured using (runner_key, project)
    inner join analysis.commits using (project, commit_ref)
),

places as (
    select
        candidate_key,
        coalesce(
            max(position) filter (is_base),
            max(position) filter (git_position <= fork_position),
            max(position)
        ) as position
    from candidates
    left join forks using (candidate_key)
    group by candidate_key
)

select * exclude (start_sha) from routed left join places using (candidate_key)
