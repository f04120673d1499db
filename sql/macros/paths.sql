-- A file that names dependencies among other things, such as the project's own version.
create macro analysis.is_manifest(path) as parse_filename(path) in (
    'pyproject.toml', 'setup.py', 'setup.cfg', 'Pipfile', 'environment.yml', 'environment.yaml',
    'Cargo.toml', 'rust-toolchain', 'rust-toolchain.toml', 'package.json', 'Project.toml',
    'Gemfile', 'composer.json', 'pom.xml', 'libs.versions.toml', 'vcpkg.json', 'conanfile.txt',
    'conanfile.py', 'MODULE.bazel'
);

-- What a file of a repository is, unless [[causes]] says otherwise. In doubt it is code, since
-- calling it anything else would clear the commit that changed it.
create macro analysis.path_kind(path) as case
    when regexp_matches(
        path,
        '\.(?i:md|mdx|rst|adoc|rdoc|pdf|cff)$|^(mkdocs|\.readthedocs)\.ya?ml$'
        || '|(^|/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|NEWS)(\.txt|-[A-Z]+)?$'
        || '|(^|/)docs/|^(doc|documentation|tutorials?|examples?|website)/'
    ) then 'docs'
    when path in ('.gitmodules', '.python-version', '.tool-versions', '.nvmrc') then 'dependency'
    when starts_with(path, '.cargo/') then 'code'
    when regexp_matches(
        path,
        '^\.|^ci/|(^|/)(Jenkinsfile|CODEOWNERS|Dockerfile[^/]*|\.gitignore)$'
        || '|^(azure-pipelines|appveyor|codecov|docker-compose)[^/]*\.ya?ml$'
    ) then 'ci'
    when parse_filename(path) = 'conftest.py' then 'benchmark'
    when regexp_matches(path, '^(tests?|spec)/') and not regexp_matches(path, '(?i)bench|/perf')
        then 'tests'
    when analysis.is_manifest(path) or regexp_matches(
        path,
        '^(vendor|third[_-]party|requirements)/'
        || '|[.-]lock(\.json|\.yaml|b|file)?$|-requirements\.txt$'
        || '|(^|/)((requirements|constraints)[^/]*\.(txt|in)|go\.(mod|sum)|Manifest\.toml)$'
    ) then 'dependency'
    when regexp_matches(
        path,
        '(^|[/_.-])(?i:bench(es|marks?)?)([/_.-]|$)|Benchmarks?\.\w+$'
        || '|^(tests?/)?perf(ormance)?/|/jmh/|(^|/)asv\.conf\.json$'
    ) then 'benchmark'
    when regexp_matches(
        path, '(^|/)(tests|__tests__|testdata|src/test)/|(^|/)test_[^/]*\.py$|[_.](test|spec)\.\w+$'
    ) then 'tests'
    when regexp_matches(path, '\.(sh|bash|ps1|bat)$') then 'ci'
    else 'code'
end;

-- Whether a file of the CI set-up may define the job that runs the benchmarks: it is named for
-- them, or builds the image, or is the whole pipeline, which is often named for what starts it.
-- A workflow named `lint` or `wheels` is not.
create macro analysis.may_set_up_benchmarks(path) as regexp_matches(
    path,
    '(?i)bench|perf|asv|docker|^\.github/actions/|Jenkinsfile|^\.(gitlab-ci|travis|cirrus)\.yml$'
    || '|(^|/)(ci|main|build|config|pipeline|azure-pipelines)\.ya?ml$'
    || '|(^|/)(on[_-])?(push|merge|pr|pull[_-]request|nightly|scheduled?|cron)\.ya?ml$'
);

-- The cause that a file points to if it picks the machine or the toolchain, given the keys of its
-- lines that were replaced.
create macro analysis.setup_cause(path, keys) as case
    when list_has_any(keys, ['runs-on', 'image', 'container', 'vmImage', 'resource_class', 'FROM'])
        then 'environment'
    when len(keys) > 0
        or regexp_matches(path, '(^|/)(rust-toolchain|\.\w+-version|\.tool-versions|\.nvmrc)')
        then 'dependency'
end;

-- Whether a file is named as one of tests or benchmarks, rather than as a helper that they share.
create macro analysis.defines_tests(path) as
    regexp_matches(path, '(^|/)(test|bench|benchmark)_[^/]*$|_(test|bench|benchmarks?)\.\w+$');

-- The parts of a test's id that may name the file or package that defines it.
create macro analysis.name_parts(test_id) as
    string_split_regex(regexp_replace(test_id, '[\[(].*', ''), '[/\\.: ]+');

-- The first few of some files, for a sentence.
create macro analysis.some_of(names) as case
    when len(names) <= 2 then analysis.listed(names)
    else names[1] || ' and ' || (len(names) - 1) || ' more'
end;

-- A pattern of [[causes]] is a glob for the whole path or the file's name, or else a folder.
create macro analysis.path_matches(path, pattern) as
    analysis.glob_matches(path, pattern)
    or analysis.glob_matches(parse_filename(path), pattern)
    or analysis.glob_matches(path, rtrim(pattern, '/') || '/*');
