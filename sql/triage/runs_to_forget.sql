-- One row per run that can be forgotten or, with $forgotten, brought back; newest first.
-- Unless $source is stored just so, it may be a glob, a folder, or a longer or shorter path.
with given as (
    select '/' || trim(regexp_replace(replace($source, '\', '/'), '^\./', ''), '/') || '/' as path
),

stored as (
    select *, '/' || trim(replace(source, '\', '/'), '/') || '/' as path from analysis.runs
)

select
    run_key,
    run_id,
    project,
    runner,
    pr,
    commit_sha,
    base_sha,
    run_at,
    result_count,
    source,
    case
        when bool_or(source = $source) over () then source = $source
        else
            contains(stored.path, given.path)
            or ends_with(given.path, stored.path)
            or analysis.glob_matches(stored.path, '*' || given.path)
    end as is_from_source
from stored
cross join given
where
    coalesce((forgotten_at is not null) = $forgotten, true) and source != 'erased'
    and project = coalesce($project, project)
    and runner = coalesce($runner, runner)
order by project, commit_order desc, runner, run_at desc, run_id
