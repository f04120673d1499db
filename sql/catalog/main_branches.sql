-- One row per name of a project's main branch. It has two where master was renamed to main.
-- kept
with named as (
    select
        project,
        branch,
        count(distinct coalesce(left(commit_sha, 7), run_at::varchar)) as commits,
        -- The lower the doubt, the better the claim to be main. Runs that name no branch are
        -- main's, so beside them an unusual name is another branch's.
        case
            when branch in ('main', 'master') then 1
            when regexp_full_match(branch, 'trunk|default|mainline|dev(el(op(ment)?)?)?') then 2
            when branch is null then 3
            when not regexp_matches(branch, '/|\d') then 4
            else 5
        end as doubt
    from store.runs
    inner join store.runners using (runner_key)
    where pr is null and forgotten_at is null and not is_off_main
    group by project, branch
),

candidates as (
    select project, name as branch, 0 as commits, 0 as doubt from store.git_refs where kind = 'main'
    union all
    select project, coalesce(branch, 'main'), commits, doubt from named
    union all
    select project, 'main', 0, 6 from store.runners
),

chosen as (
    select project, arg_min(branch, (doubt, -commits, branch)) as branch
    from candidates
    group by project
)

select project, unnest(if(branch in ('main', 'master'), ['main', 'master'], [branch])) as branch
from chosen
