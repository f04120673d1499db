-- A test id is a path, a name and parameters. These macros are the only place that takes one apart.

-- A name that a run repeats is stored as `name #2`; this gives the name back.
create macro analysis.unnumbered(test_id) as regexp_replace(test_id, ' #\d+$', '');

-- The file and class, package or crate before the name, with its `::`. One inside parameters, as in
-- BM_Sort<std::less> or BM_Sort/std::less, ends no path.
create macro analysis.id_path(test_id) as regexp_extract(
    test_id, '^(?:BM_|((?:[^\[]*?\.\w+|[^\[(< ]*?)::(?:(?:\w+|\(\))::)*))', 1
);

-- A test id without its path: benchmarks/test_a.py::test_b[1] gives test_b[1].
create macro analysis.short_id(test_id) as test_id[length(analysis.id_path(test_id)) + 1:];

-- The text in an id's closing square brackets, if it has them.
create macro analysis.bracketed(test_id) as
    nullif(regexp_extract(analysis.unnumbered(test_id), '\[(.*)\]$', 1), '');

-- The function that a short id names, without its parameters. The first spelling that fits counts.
create macro analysis.function_name(short_id) as regexp_replace(
    analysis.unnumbered(short_id),
    -- Go: BenchmarkSort/size=8/fast-4, where 4 is GOMAXPROCS.
    '(?s)^(?:(Benchmark(?:[A-Z0-9_]\w*)?)(?:/.*|-\d+)'
    -- Google Benchmark: BM_Sort<int>/8/real_time.
    || '|(BM_\w+)[/<].*'
    -- criterion and other nested names: sort/quick/8/2, up to the first part that is a number or
    -- a setting, or else without the last part. A slash after a space or a dot is a file's path.
    || '|(\w(?:[^\[(/]*[^\[(/ .])?(?:/[^\[(/]+)*?)/(?:(?:-?\d|\w+[=:]).*|[^/\[(]+(?:[\[(].*)?)'
    -- Vitest: sort > quick, where the group is what its benchmarks have in common.
    || '|([^\[]+) > .*'
    -- pytest, asv and JMH: sort[8-quick]. BenchmarkDotNet: Sort(N: 8).
    || '|(.+?) ?[\[(].*(?:[\])]|\.\.\.))$',
    '\1\2\3\4\5'
);

-- A command line up to the first argument with one of its parameters: make -j 8 gives make -j.
create macro analysis.command_name(command, param_values) as array_to_string(
    string_split(command, ' ')[:coalesce(list_position([
        len([value for value in param_values if value != '' and contains(word, value)]) > 0
        for word in string_split(command, ' ')[2:]
    ], true), -1)],
    ' '
);

-- A test's name, without its path or parameters.
create macro analysis.test_name(test_id) as analysis.function_name(analysis.short_id(test_id));

-- A test id without its parameters, which siblings therefore share. The id starts with it.
create macro analysis.family(test_id) as analysis.id_path(test_id) || analysis.test_name(test_id);

-- A glob as the operand of LIKE ... ESCAPE '\', since a regular expression would be compiled anew
-- for each pair of a test and a pattern. Only * and ? are special, as ids are full of brackets.
create macro analysis.glob_as_like(wildcards) as
    translate(regexp_replace(wildcards, '[\\%_]', '\\\0', 'g'), '*?', '%_');

create macro analysis.glob_matches(text, pattern) as
    text like analysis.glob_as_like(pattern) escape '\';

-- A pattern is a substring or, if it has * or ?, a glob for the id with or without its path.
create macro analysis.pattern_as_like(pattern) as
    analysis.glob_as_like(regexp_replace(pattern, '^[^*?]*$', '*\0*'));

create macro analysis.test_matches(test_id, pattern) as
    test_id like analysis.pattern_as_like(pattern) escape '\'
    or analysis.short_id(test_id) like analysis.pattern_as_like(pattern) escape '\';
