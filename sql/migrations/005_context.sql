-- More of what git knows, and less of what files hold.

alter table store.git_commits add column author varchar; -- a name, never an address

-- The lines that pick a machine, image or toolchain which a commit replaced, each as "path: key".
alter table store.commit_paths add column settings varchar[];
