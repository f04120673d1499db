-- The spellings of a commit's name. ingest/context/shas.py has the same rule for Python.

create macro analysis.is_abbreviation(short, long) as
regexp_full_match(short, '[0-9a-f]{7,}') and starts_with(long, short) and long != short;

create macro analysis.is_same_commit(one, other) as
one = other or analysis.is_abbreviation(one, other) or analysis.is_abbreviation(other, one);

-- The catalog fills this table, but a macro cannot name one that does not exist yet.
create table analysis.full_shas (project varchar, sha varchar, full_sha varchar);

-- The longest known spelling of a sha that the store holds.
create macro analysis.full_sha(of_project, stored_sha) as coalesce(
    (
        select known_full_sha
        from analysis.full_shas as known (known_project, known_sha, known_full_sha)
        where known_project = of_project and known_sha = stored_sha
    ),
    stored_sha
);
