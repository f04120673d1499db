-- One row per shift and commit in its range, with the files it changed that the tests can feel. A
-- range is whole if git or GitHub listed it; otherwise only the measured commits are known.
with ranges as (from shifts where not is_order_guessed),

places as (
    select project, commit_order as place, commit_sha as sha, commit_title as title, git_position
    from analysis.commits
    where commit_order is not null
),

from_git as (
    select incident_id, project, position, sha, title
    from (
        select
            incident_id, ranges.project,
            unnest(range(before.git_position + 1, after.git_position + 1)) as position
        from ranges
        inner join places as before
            on ranges.project = before.project and previous_order = before.place
        inner join places as after on ranges.project = after.project and commit_order = after.place
    )
    inner join store.git_commits using (project, position)
),

whole as (
    from from_git
    union all
    select incident_id, project, position, sha, title
    from (from ranges anti join from_git using (incident_id))
    inner join store.fetched_ranges using (project, previous_sha, commit_sha)
),

listed as materialized (
    select *, true as is_range_whole from whole
    union all
    select incident_id, project, place, sha, title, false
    from (
        select incident_id, project, unnest(range(previous_order + 1, commit_order + 1)) as place
        from ranges
        anti join whole using (incident_id)
    )
    inner join places using (project, place)
    where sha is not null
),

changed as materialized (
    select project, sha, unnest(paths) as path, settings
    from store.commit_paths
    semi join listed using (project, sha)
),

kinds as (
    select
        paths.project, path,
        arg_max(setting, position) as configured,
        coalesce(configured, analysis.path_kind(path)) as kind
    from (select distinct project, path from changed) as paths
    left join store.cause_rules
        on
            setting != 'installs_from_main'
            and analysis.glob_matches(paths.project, coalesce(cause_rules.project, '*'))
            and analysis.path_matches(path, value)
    group by paths.project, path
),

suite_names as (
    select distinct project, unnest(analysis.name_parts(test_id)) as name
    from analysis.series
    semi join kinds using (project)
),

own_names as (
    select
        incident_id,
        list_distinct(flatten([analysis.name_parts(id) for id in test_ids])) as own_names,
        list_distinct([nullif(regexp_extract(id, '^([^\[]*\.\w+)::', 1), '') for id in test_ids])
            as own_files,
        list_bool_or([regexp_matches(id, '(^|[/.:])Benchmark') for id in test_ids]) as is_go_style
    from ranges
),

-- The file that defines the tests is a benchmark wherever it lies, and one that defines only others
-- is not felt. Go keeps benchmarks among a package's tests, and names them after the package.
files as (
    select
        incident_id, project, sha, path, own_names, own_files,
        is_go_style and ends_with(path, '_test.go') as is_go_test,
        if(is_go_test, parse_filename(parse_dirpath(path)), parse_filename(path, true)) as name,
        list_bool_or([
            ends_with('/' || path, '/' || file)
            or ends_with(file, '/' || path) for file in own_files
        ]) is true as is_own_file,
        if(is_own_file or is_go_test, 'benchmark', kinds.kind) as kind,
        configured is not null or analysis.may_set_up_benchmarks(path) as is_own_job,
        [each[len(path) + 3:] for each in settings if starts_with(each, path || ': ')]
            as own_settings
    from listed
    inner join changed using (project, sha)
    inner join kinds using (project, path)
    inner join own_names using (incident_id)
),

felt as (
    select
        *,
        case kind
            when 'benchmark' then is_own_file or name in own_names or suite_names.name is null
                and not (len(own_files) > 0 and analysis.defines_tests(path))
            when 'ci' then is_own_job
            else kind in ('code', 'dependency')
        end as is_felt,
        case when is_felt then analysis.setup_cause(path, own_settings) end as setup_cause
    from files
    left join (from suite_names where not regexp_full_match(name, '(?i)bench(es|marks?)?'))
        as suite_names
        using (project, name)
),

summed as (
    select
        incident_id, sha,
        list(distinct kind order by kind) as touches,
        list(
            {path: path, cause: coalesce(setup_cause, if(kind = 'ci', 'environment', kind))}
            order by setup_cause is null, kind != 'code', path
        ) filter (is_felt) as felt_files,
        max(setup_cause) as setup_cause,
        min(coalesce(own_settings[1] || ' in ', '') || path) filter (felt.setup_cause is not null)
            as setup_change,
        bool_or(kind = 'code' and name in own_names) as is_named_by_tests
    from felt
    group by incident_id, sha
),

blamed as (
    select incident_id, pr, count(*) as reproduced
    from (select incident_id, unnest(moves, recursive := true) from shifts)
    inner join culprits using (series_key, position)
    group by all
)

select
    listed.*,
    pr,
    (project, sha) in (select (project, sha) from places) is true as is_measured,
    coalesce(touches, if(known.sha is null, null, [])) as touches,
    coalesce(felt_files, if(known.sha is null, null, [])) as felt_files,
    setup_cause,
    setup_change,
    is_named_by_tests is true as is_named_by_tests,
    coalesce(reproduced, 0) as reproduced
from listed
left join analysis.merge_commits using (project, sha)
left join (select distinct project, sha from store.commit_paths) as known using (project, sha)
left join summed using (incident_id, sha)
left join blamed using (incident_id, pr)
