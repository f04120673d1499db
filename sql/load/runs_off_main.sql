-- One row per reason why some of the runs in `loaded` are not on main's trend line.
with off_main as (
    select
        *,
        if(off_main_reason in ('branch', 'short_branch'), side_branch, null) as named_branch
    from analysis.runs
    semi join loaded using (run_key)
    where off_main_reason is not null
)

select
    off_main_reason as reason,
    project,
    named_branch as branch,
    count(*) as runs,
    min(coalesce(main_sha, source)) as example,
    project in (select project from store.git_commits) as has_git,
    bool_or(runner_key in (select runner_key from analysis.commit_runs where is_inherited))
        as starts_from_main
from off_main
group by all
order by runs desc, reason, project, branch
