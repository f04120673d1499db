-- What `sync` keeps. Timestamps are in UTC.

-- One row per version of a bot's comment. Bots edit their comments in place, so this is the only
-- record of the earlier ones.
create table store.comments (
    project varchar not null,
    pr integer not null,
    comment_id bigint not null,
    author varchar not null,
    url varchar not null,
    updated_at timestamp not null,
    body varchar not null using compression zstd,
    body_digest varchar not null,
    drci_digest varchar -- the version of Dr. CI's comment that names the commits of this table
);

-- One row per listing or file of a repository: where the next sync carries on.
create table store.sync_positions (
    repository varchar not null,
    project varchar not null,
    stream varchar not null,
    position varchar not null
);

-- One row per attempt on a source that stored something or failed.
create table store.sync_log (
    started_at timestamp not null,
    source varchar not null,
    status varchar not null,
    requests integer not null,
    runs integer not null,
    results bigint not null,
    rejects integer not null,
    message varchar
);
