-- Changes of hosts, across which a comparison says little about the code.

-- One row per runner and commit from which on its hosts changed, or may have.
create macro analysis.host_changes() as table
with models as (
    select runner_key, cpu, min(position) as position, max(position) as last_position
    from analysis.measured_commits
    where cpu is not null
    group by runner_key, cpu
),

-- Models that take turns are a runner's usual noise. One that outlasts all before it is a change.
replacements as (
    select
        runner_key, position, cpu,
        arg_max(cpu, last_position) over earlier as old_cpu,
        max(last_position) over earlier as old_last_position
    from models
    window earlier as (
        partition by runner_key order by position rows between unbounded preceding and 1 preceding
    )
),

kinds as (
    select
        runner_key, position, 'annotated' as kind,
        concat_ws(': ', 'its hosts changed', note) as description
    from analysis.restarts
    union all
    select runner_key, position, 'cpu', 'its CPU changed from ' || old_cpu || ' to ' || cpu
    from replacements
    where old_last_position < position
    union all
    select
        runner_key, position, 'suite_wide',
        count(*) || ' of its tests moved at once, which may be a change of hosts'
    from analysis.changes
    where is_suite_wide and is_shown and series_key > 0
    group by runner_key, position
)

select runner_key, position, commit_sha, kind, description
from kinds
inner join analysis.measured_commits using (runner_key, position)
qualify row_number() over (partition by runner_key, position order by kind) = 1;

-- Those between the `ends` of a comparison on one runner. From one trend line to another, the way
-- leads through the commit at which a branch forks.
create macro analysis.crossed_changes(ends) as table
with forks as (
    select runner_key, arg_max(commit_ref, position) as fork_ref
    from analysis.measured_commits
    where is_inherited
    group by runner_key
),

stops as (
    select
        project, pair, runner, environment,
        [before.runner_key, after.runner_key] as runner_keys,
        [before.commit_ref, after.commit_ref] || case
            when before.runner_key = after.runner_key then [] else [one.fork_ref, other.fork_ref]
        end as commit_refs
    from query_table(ends)
    left join forks as one on before.runner_key = one.runner_key
    left join forks as other on after.runner_key = other.runner_key
    where before.runner = after.runner
),

spans as (
    select
        project, pair, runner, environment, runner_key,
        min(position) as first_position,
        max(position) as last_position
    from stops
    inner join analysis.measured_commits using (project, runner)
    where list_contains(runner_keys, runner_key) and list_contains(commit_refs, commit_ref)
    group by all
)

select distinct project, pair, runner, environment, position, commit_sha, kind, description
from spans
inner join analysis.host_changes() using (runner_key)
where position > first_position and position <= last_position;
