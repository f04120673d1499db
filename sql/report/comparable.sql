-- What both queries of the Compare page start from, as `benchhouse compare` finds it.

-- One row per series of main and level that it stood on, between two commits.
create or replace temporary table stretches as
select
    series_key, series.project, series.runner, environment, test_id, metric, family, side,
    opening.commit_order as first_order,
    closing.commit_order as last_order,
    row_number() over (partition by series_key order by first_position) - 1 as stretch
from analysis.level_stretches() as levels
inner join analysis.series using (series_key, runner_key)
inner join analysis.measured_commits as opening
    on levels.runner_key = opening.runner_key and first_position = opening.position
inner join analysis.measured_commits as closing
    on levels.runner_key = closing.runner_key and through_position = closing.position
where series.branch is null;

-- One row per tag since measuring began, with the last measured commit by then.
create or replace temporary table tags as
with placed as (
    select project, name as ref, coalesce(git.position, fork_position) as git_position, depth
    from store.git_refs
    inner join store.git_commits as git using (project, sha)
    where git_refs.kind = 'tag'
)

select
    placed.project,
    ref,
    commit_order,
    row_number() over (
        partition by placed.project order by placed.git_position desc, placed.depth desc, ref desc
    ) as age
from placed
asof inner join (from analysis.commits where commit_order is not null) as commits
    on placed.project = commits.project and placed.git_position >= commits.git_position;

-- One row per runner and tag, or commit that not every runner measured, with the nearest that it
-- did. The search takes time for each, so only the latest 300 of either kind get one.
create or replace temporary table stand_ins as
with gaps as (
    select project, commit_sha as ref
    from analysis.measured_commits
    inner join (select project, count(*) as lanes from store.runners group by project) using (project)
    where branch is null and commit_sha is not null
    group by project, commit_sha, commit_order, lanes
    having count(*) < lanes
    qualify row_number() over (partition by project order by commit_order desc) <= 300
),

refs as materialized (
    select project, ref from tags where age <= 300 union select project, ref from gaps
)

select
    nearest.project, ref, nearest.runner, environment, commit_order, distance,
    basis = 'exact' as is_exact
from analysis.nearest_measured('refs') as nearest
inner join analysis.measured_commits using (runner_key, position)
where branch is null;

-- One row per tag that is worth offering: of those that share a stand-in, the nearest to it.
create or replace temporary table releases as
with nearest as (
    select project, ref, age
    from stand_ins
    inner join tags using (project, ref)
    qualify row_number() over (
        partition by project, runner, environment, stand_ins.commit_order order by distance, age
    ) = 1
)

select project, ref, row_number() over (partition by project order by age) as age
from (select distinct * from nearest);
