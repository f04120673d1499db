-- A test id without its path: benchmarks/test_a.py::test_b[1] gives test_b[1].
create macro analysis.short_id(test_id) as regexp_replace(test_id, '^[^\[]*::', '');

-- A test id without its parameters, which siblings therefore share.
create macro analysis.family(test_id) as regexp_replace(test_id, '\[.*\]( #\d+)?$', '');

-- Only * and ? are special, because test ids are full of brackets.
create macro analysis.glob_matches(text, pattern) as regexp_full_match(
    text, '(?s)' || replace(replace(regexp_escape(pattern), '\*', '.*'), '\?', '.')
);

-- A pattern is a substring or, if it has * or ?, a glob for the id with or without its path.
create macro analysis.test_matches(test_id, pattern) as case
    when contains(pattern, '*') or contains(pattern, '?')
        then
            analysis.glob_matches(test_id, pattern)
            or analysis.glob_matches(analysis.short_id(test_id), pattern)
    else contains(test_id, pattern)
end;
