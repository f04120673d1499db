-- One row per file that a commit of interest changed, with what kind of file it is and whether
-- benchmarks can feel a change to it. A commit known to change nothing has one row, with no path.
-- kept
with wanted as (
    select project, sha from range_commits
    union
    select upstream, sha from upstream_commits
),

changes as (
    select project, sha, unnest(if(len(paths) = 0, [null], paths)) as path
    from store.commit_paths
    semi join wanted using (project, sha)
),

paths as (
    select distinct project, path from changes
),

configured as (
    select paths.project, path, arg_max(setting, position) as kind
    from paths
    inner join store.cause_rules
        on
            analysis.glob_matches(paths.project, coalesce(cause_rules.project, '*'))
            and analysis.path_matches(path, value)
    where setting != 'installs_from_main'
    group by all
),

kinds as (
    select
        project,
        path,
        coalesce(configured.kind, analysis.path_kind(path)) as path_kind,
        path_kind in ('code', 'benchmark', 'dependency')
        or path_kind = 'ci'
        and (configured.kind is not null or analysis.may_set_up_benchmarks(path)) as is_felt
    from paths
    left join configured using (project, path)
    where path is not null
)

select project, sha, path, path_kind as kind, coalesce(is_felt, false) as is_felt
from changes
left join kinds using (project, path)
