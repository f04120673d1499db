-- Finding the measured commits that a comparison runs between.

-- One row per commit, other than those that a branch inherits, with its place in git and in time.
create macro analysis.placed_commits() as table
select
    runner_key, placed.position, project, runner, environment, placed.branch, commit_ref,
    placed.commit_sha, placed.commit_order, dated_at,
    git.position as git_position, git.branch as git_branch, git.depth
from analysis.measured_commits as placed
inner join (select distinct runner_key, environment from analysis.series) using (runner_key)
inner join analysis.commits using (project, commit_ref)
left join (select *, sha as commit_ref from store.git_commits) as git using (project, commit_ref)
where not is_inherited;

-- One row per row of `refs` (project, ref) and runner: the commit that stands for a branch, tag,
-- sha or date. `distance` counts the commits between the two, where git knows them.
create macro analysis.nearest_measured(refs) as table
with asked as materialized (
    select distinct project, ref from query_table(refs)
),

placed as materialized (
    from analysis.placed_commits() semi join asked using (project)
),

-- A branch with a trend line means its latest measured commit.
tips as (
    select ref, placed.*, 'latest' as basis, 0 as precedence, -position as remoteness
    from asked
    inner join placed using (project)
    where case
        when branch is not null then ref = branch
        else ref = 'HEAD'
            or (project, ref) in (select (project, branch) from analysis.main_branches)
    end
),

named as (
    select project, ref, arg_min(sha, kind != 'tag') as sha
    from asked
    inner join (select *, name as ref from store.git_refs) using (project, ref)
    group by project, ref
    union all
    select project, ref, max(sha)
    from (from asked anti join (select *, name as ref from store.git_refs) using (project, ref))
    inner join (
        select project, sha from store.git_commits union select project, commit_sha from placed
    ) using (project)
    where analysis.is_same_commit(ref, sha)
    group by project, ref
    having count(distinct sha) = 1
),

-- The nearest measured commit, along first parents. A tie goes to the earlier one.
commits as (
    select
        ref,
        placed.*,
        case
            when analysis.is_same_commit(placed.commit_sha, named.sha) then 'exact' else 'nearest'
        end as basis,
        1 as precedence,
        case
            when basis = 'exact' then 0
            when placed.branch is null
                then abs(coalesce(git.position, git.fork_position) - placed.git_position)
                    + coalesce(git.depth, 0)
            when placed.git_branch = git.branch then abs(git.depth - placed.depth)
        end as distance,
        case
            when placed.git_position > git.position or placed.depth > git.depth then 'later'
            when placed.git_position <= coalesce(git.position, git.fork_position) then 'earlier'
            when placed.depth < git.depth then 'earlier'
            else 'away'
        end as bearing,
        -- Without git, the commits that other runners measured give the order.
        coalesce(
            distance, analysis.beyond()::bigint + abs(known.commit_order - placed.commit_order)
        ) as remoteness
    from named
    inner join placed on named.project = placed.project
    left join store.git_commits as git on named.project = git.project and named.sha = git.sha
    left join analysis.commits as known
        on named.project = known.project and named.sha = known.commit_ref
),

-- A date means the last commit by the end of that day, or else the first there is.
dates as (
    select
        ref,
        placed.*,
        try_cast(case when len(ref) = 10 then ref || ' 23:59:59.999999' else ref end as timestamp)
            as asked_at,
        case when dated_at <= asked_at then 'dated' else 'first' end as basis,
        2 as precedence,
        case when dated_at <= asked_at then -position else position end as remoteness
    from asked
    inner join placed using (project)
    where
        regexp_matches(ref, '^\d{4}-\d\d-\d\d') and asked_at is not null
        and dated_at is not null and branch is null
)

select
    project, ref, runner, environment, runner_key, position, commit_ref, commit_sha, dated_at,
    basis, distance, bearing
from (from tips union all by name from commits union all by name from dates)
where remoteness is not null
qualify
    precedence = min(precedence) over (partition by project, ref)
    and row_number() over (
        partition by project, ref, runner, environment
        order by precedence, remoteness, branch nulls first, position
    ) = 1;
