-- One row per shift, commit in its range and file that it changed. A file that can affect the tests
-- has a `cause`, and one that picks the machine or the toolchain is a `setup_change`.
-- needs range_commits where has_known_files
with changed as materialized (
    select incident_id, project, sha, unnest(paths) as path, settings
    from range_commits
    inner join store.commit_paths using (project, sha)
),

kinds as (
    select
        paths.project,
        path,
        arg_max(setting, position) as configured,
        coalesce(configured, analysis.path_kind(path)) as path_kind,
        configured is not null or analysis.may_set_up_benchmarks(path) as is_own_job
    from (select distinct project, path from changed) as paths
    left join store.cause_rules
        on setting != 'installs_from_main'
        and analysis.glob_matches(paths.project, coalesce(cause_rules.project, '*'))
        and analysis.path_matches(path, value)
    group by paths.project, path
),

own_names as (
    select
        incident_id,
        list_distinct(flatten([analysis.name_parts(id) for id in test_ids])) as own_names,
        list_distinct([nullif(regexp_extract(id, '^([^\[]*\.\w+)::', 1), '') for id in test_ids])
            as own_files,
        true in [regexp_matches(id, '(^|[/.:])Benchmark') for id in test_ids] as is_go_style
    from shifts
),

suite_names as (
    select distinct project, name
    from (select project, unnest(analysis.name_parts(test_id)) as name from analysis.series)
    where not regexp_full_match(name, '(?i)bench(es|marks?)?')
),

-- The file that defines the tests is a benchmark wherever it lies. Go keeps benchmarks among a
-- package's tests, and names them after the package.
files as (
    select
        *,
        is_go_style and ends_with(path, '_test.go') as is_go_test,
        if(is_go_test, parse_filename(parse_dirpath(path)), parse_filename(path, true)) as name,
        true in [
            ends_with('/' || path, '/' || file) or ends_with(file, '/' || path)
            for file in own_files
        ] as is_own_file,
        [each[len(path) + 3:] for each in settings if starts_with(each, path || ': ')] as keys
    from changed
    inner join kinds using (project, path)
    inner join own_names using (incident_id)
),

-- A file of benchmarks that defines only other tests is not felt.
felt as (
    select
        incident_id, sha, path, keys,
        name in own_names as is_named,
        if(is_own_file or is_go_test, 'benchmark', path_kind) as kind,
        case kind
            when 'benchmark' then is_own_file or is_named or suite_names.name is null
                and not (len(own_files) > 0 and analysis.defines_tests(path))
            when 'ci' then is_own_job
            else kind in ('code', 'dependency')
        end as is_felt,
        if(is_felt, analysis.setup_cause(path, keys), null) as setup_cause
    from files
    left join suite_names using (project, name)
),

caused as (
    select
        *,
        if(is_felt, coalesce(setup_cause, if(kind = 'ci', 'environment', kind)), null) as cause,
        cause != 'environment' and not analysis.is_manifest(path) as is_plain
    from felt
)

select
    incident_id, sha, path, kind, cause,
    is_named and kind = 'code' as is_named_by_tests,
    if(setup_cause is null, null, coalesce(keys[1] || ' in ', '') || path) as setup_change,
    -- In one commit, what sets up the machine or toolchain speaks for the rest. Source that is
    -- outnumbered by other files adapts to them, and a manifest that is outnumbered by source
    -- serves it. A manifest changes for too many other reasons to speak for source.
    count(*) filter (cause = 'code') over commit as sources,
    coalesce(cause = max(setup_cause) over commit, case cause
        when 'benchmark' then true
        when 'code' then 2 * sources > count(*) filter (is_plain) over commit
        else 2 * sources <= count(cause) over commit
    end) as is_telling
from caused
window commit as (partition by incident_id, sha)
