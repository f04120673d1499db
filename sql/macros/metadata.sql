-- Whether one of the words of a key in a run's metadata is among some, which are separated by |.
create macro analysis.key_has(key, words) as
    regexp_matches(key, '(?i)(^|[_. -])(' || words || ')($|[_. -])');

-- The cause that a change in a run's metadata points to. Clock speeds, ids and the project's own
-- version point to none. A number such as 12.1 is taken for a version only if it seldom changes.
create macro analysis.cause_of_fact(project, key, value, is_lasting) as case
    when lower(key) = 'version' or analysis.key_has(key, regexp_escape(parse_filename(project)))
        then null
    when starts_with(key, 'dependency.') then 'dependency'
    when analysis.key_has(key, '[mg]?hz|load|time|date|commit|branch|url|id') then null
    when analysis.key_has(key, 'cpus?|gpu|cores|ram|memory|arch|os|kernel|host|hostname|image')
        then 'environment'
    when analysis.key_has(key, 'version|python|compiler') then 'dependency'
    when regexp_matches(value, '\d\.\d+\.\d') then 'dependency'
    when is_lasting and regexp_matches(value, '\d\.\d') then 'dependency'
end;
