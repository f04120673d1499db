-- More of what git knows, and less of what files hold.

alter table store.git_commits add column author varchar; -- a name, never an address

-- The lines that pick a machine, image or toolchain which a commit replaced, each as "path: key".
alter table store.commit_paths add column settings varchar[];

-- Credentials that were stored. Which facts a user gave is not known, so all stay but for those
-- that are named or shaped like a secret.
create temp macro without_credentials(text) as regexp_replace(
    text,
    '(?i)(://)[^\s/]*@|([?&;][\w-]*(?:password|pwd|token|secret|key|sig|signature|credential)=)[^\s&;"'']+',
    '\1\2',
    'g'
);

update store.runs
set metadata = nullif(to_json(map_from_entries([
    {key: fact.key, value: without_credentials(fact.value)}
    for fact in map_entries(from_json(metadata, '"map(varchar, varchar)"'))
    if (
        starts_with(fact.key, 'dependency.')
        or not regexp_matches(
            fact.key, '(?i)token|secret|passw|pwd|credential|auth(z|n|orization|$|[^a-z])|key|cookie|dsn'
        )
    )
    and not regexp_matches(
        fact.value, 'gh[pousr]_\w{20}|github_pat_|xox[a-z]-|AKIA\w{16}|eyJ[\w-]{10,}\.|PRIVATE KEY|(?i:bearer |password=)'
    )
]))::varchar, '{}')
where metadata is not null;

update store.runs set source = without_credentials(source);
update store.rejects
set source = without_credentials(source), text = without_credentials(text), reason
= without_credentials(reason);
update store.sync_log
set source = without_credentials(source), message = without_credentials(message);
update store.sync_positions
set repository = without_credentials(repository), stream = without_credentials(stream);
update store.incident_ledger set test_id = without_credentials(test_id);
update store.tests
set
    test_id = without_credentials(test_id),
    named_params = without_credentials(named_params),
    param_values = [without_credentials(each) for each in param_values];

drop macro without_credentials;
