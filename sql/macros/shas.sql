-- The spellings of a commit's name. ingest/context/shas.py has the same rule for Python.
create macro analysis.is_abbreviation(short, long) as
    regexp_full_match(short, '[0-9a-f]{7,}') and starts_with(long, short) and long != short;

create macro analysis.is_same_commit(one, other) as
    one = other or analysis.is_abbreviation(one, other) or analysis.is_abbreviation(other, one);
