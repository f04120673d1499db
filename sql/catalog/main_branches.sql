-- One row per name of a project's main branch. It has two where master was renamed to main.
-- kept
with named as (
    select project, branch, count(distinct coalesce(commit_sha, run_at::varchar)) as commits
    from stated_runs
    where pr is null and forgotten_at is null and not is_off_main
    group by project, branch
),

-- The lower the doubt, the better the claim to be main. Runs that name no branch are main's, so
-- beside them an unusual name is another branch's.
candidates as (
    select project, name as branch, 0 as doubt, 0 as commits from store.git_refs where kind = 'main'
    union all
    select
        project,
        branch,
        case
            when branch in ('main', 'master') then 1
            when branch in (
                'trunk', 'default', 'mainline', 'develop', 'development', 'devel', 'dev'
            ) then 2
            when branch is null then 3
            when not regexp_matches(branch, '/|\d') then 4
            else 5
        end,
        commits
    from named
    union all
    select project, 'main', 6, 0 from store.runners
),

chosen as (
    select project, coalesce(branch, 'main') as branch
    from candidates
    qualify row_number() over (partition by project order by doubt, commits desc, branch) = 1
)

select project, unnest(if(branch in ('main', 'master'), ['main', 'master'], [branch])) as branch
from chosen
