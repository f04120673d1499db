-- The context of a measurement: its branch, working tree, machine and further statistics.

alter table store.runs add column branch varchar;
alter table store.runs add column base_branch varchar; -- that a pull request targets, if not main
alter table store.runs add column is_dirty boolean default false;
alter table store.runs add column is_author_date boolean default false; -- of committed_at
alter table store.runs add column metadata varchar; -- a JSON object of strings

alter table store.tests add column named_params varchar; -- a JSON object of strings

alter table store.measurements add column median_s double;
alter table store.measurements add column min_s double;

alter table store.git_commits add column trailer_pr integer;
-- Off main: the branch whose first parents lead to the commit, the position on main that they fork
-- from, and the number of commits since then.
alter table store.git_commits add column branch varchar;
alter table store.git_commits add column fork_position integer;
alter table store.git_commits add column depth integer;

-- One row per commit whose changes against its first parent are known.
create table store.commit_paths (
    project varchar not null,
    sha varchar not null,
    paths varchar[] not null
);

-- One row per tag or branch of a project's repository. `kind` is tag, branch or main.
create table store.git_refs (
    project varchar not null,
    kind varchar not null,
    name varchar not null,
    sha varchar not null
);
