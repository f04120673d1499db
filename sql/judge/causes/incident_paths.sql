-- One row per incident, commit in its range and file that it changed, seen from the tests that were
-- hit: the file that defines them is a benchmark wherever it lies, and one that defines only
-- others is not felt.
with hit as (
    select
        incident_id,
        project,
        previous_order,
        commit_order,
        list_distinct(flatten([analysis.name_parts(id) for id in test_ids])) as own_names,
        list_distinct([regexp_extract(id, '^([^\[]*\.\w+)::', 1) for id in test_ids]) as own_files,
        list_bool_or([regexp_matches(id, '(^|[/.:])Benchmark') for id in test_ids]) as is_go_style
    from incident_sizes
),

known_names as (
    select distinct project, unnest(analysis.name_parts(test_id)) as name
    from analysis.series
    semi join changed_paths using (project)
),

named as (
    select
        incident_id,
        project,
        sha,
        path,
        kind,
        is_felt,
        own_names,
        own_files != [''] as has_own_files,
        -- Go keeps benchmarks among a package's tests, and names them after the package.
        is_go_style and ends_with(path, '_test.go') as is_go_test,
        if(is_go_test, parse_filename(parse_dirpath(path)), parse_filename(path, true)) as name,
        list_bool_or([
            file != '' and (ends_with('/' || path, '/' || file) or ends_with(file, '/' || path))
            for file in own_files
        ]) as is_own_file
    from hit
    inner join range_commits using (project, previous_order, commit_order)
    inner join changed_paths using (project, sha)
)

select
    incident_id,
    sha,
    path,
    if(is_own_file or is_go_test, 'benchmark', named.kind) as kind,
    case
        when is_own_file then true
        when named.kind = 'benchmark' and has_own_files and analysis.defines_tests(path) then false
        when is_go_test or named.kind = 'benchmark'
            then known_names.name is null or named.name in own_names
        else named.is_felt
    end as is_felt,
    is_own_file or (is_go_test or named.kind = 'benchmark') and named.name in own_names
        as defines_them
from named
left join known_names using (project, name)
