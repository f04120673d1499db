-- Changes of hosts, across which a comparison says little about the code.

-- One row per lane and slot from which on its hosts changed, or may have.
create macro analysis.host_changes() as table
with models as (
    select lane_key, cpu, min(position) as position, max(position) as last_position
    from analysis.slots
    where cpu is not null
    group by lane_key, cpu
),

-- Models that take turns are a runner's usual noise. One that outlasts all before it is a change.
replacements as (
    select
        lane_key, position, cpu,
        arg_max(cpu, last_position) over earlier as old_cpu,
        max(last_position) over earlier as old_last_position
    from models
    window earlier as (
        partition by lane_key order by position rows between unbounded preceding and 1 preceding
    )
),

steps as (
    select
        segments.lane_key, first_position as position,
        sign(level - lag(level) over (partition by series_key order by first_position)) as direction
    from analysis.segments
    semi join (from analysis.series where is_timed) using (series_key)
),

suite_steps as (
    select lane_key, position, count(*) as moved
    from steps
    where direction is not null
    group by lane_key, position
    having count(*) >= analysis.smallest_suite() / 2
),

changes as (
    select
        lane_key, position, 'annotated' as kind,
        concat_ws(': ', 'its hosts changed', note) as description
    from analysis.restarts
    union all
    select lane_key, position, 'cpu', 'its CPU changed from ' || old_cpu || ' to ' || cpu
    from replacements
    where old_last_position < position
    union all
    select
        lane_key, position, 'suite_wide',
        moved || ' of its ' || count(*)
        || ' timed tests moved at once, which may be a change of hosts'
    from suite_steps
    inner join analysis.summaries using (lane_key)
    semi join (from analysis.series where is_timed) using (series_key)
    where position > first_position and position <= last_position
    group by lane_key, position, moved
    having count(*) >= analysis.smallest_suite() and 2 * moved > count(*)
)

select lane_key, position, commit_sha, kind, description
from changes
inner join analysis.slots using (lane_key, position)
qualify row_number() over (partition by lane_key, position order by kind) = 1;

-- Those between the `ends` of a comparison on one runner. From one trend line to another, the way
-- leads through the commit at which a branch forks.
create macro analysis.crossed_changes(ends) as table
with forks as (
    select lane_key, arg_max(commit_ref, position) as fork_ref
    from analysis.slots
    where is_inherited
    group by lane_key
),

stops as (
    select
        project, runner, environment,
        [before.lane_key, after.lane_key] as lane_keys,
        [before.commit_ref, after.commit_ref] || case
            when before.lane_key = after.lane_key then [] else [one.fork_ref, other.fork_ref]
        end as commit_refs
    from query_table(ends)
    left join forks as one on before.lane_key = one.lane_key
    left join forks as other on after.lane_key = other.lane_key
    where before.runner = after.runner
),

spans as (
    select
        project, runner, environment, lane_key,
        min(position) as first_position,
        max(position) as last_position
    from stops
    inner join analysis.slots using (project, runner)
    where list_contains(lane_keys, lane_key) and list_contains(commit_refs, commit_ref)
    group by all
)

select distinct project, runner, environment, position, commit_sha, kind, description
from spans
inner join analysis.host_changes() using (lane_key)
where position > first_position and position <= last_position;
