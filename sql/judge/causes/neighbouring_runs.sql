-- One row per shift and runner that it hit: the runs on either side, what they recorded differently,
-- and what measuring one of the two commits again showed.
-- kept
with moves as materialized (
    select incident_id, project, unnest(moves, recursive := true) from shifts
),

ends as (
    select
        incident_id, project, runner_key, count(*) as moves,
        max(previous_position) as before_position, min(position) as after_position
    from moves
    group by incident_id, project, runner_key
),

nearby as materialized (
    select
        ends.*, runner, environment, position, commit_ref, run_key, run_id, run_at, pr, metadata,
        position >= after_position as is_after,
        position in (before_position, after_position) as is_end,
        min(run_at) filter (position = after_position) over (partition by incident_id, runner_key)
            as after_at
    from ends
    inner join analysis.runs using (runner_key)
    where
        is_on_trend
        and least(
            abs(before_position - position), abs(position - after_position)
        ) < analysis.nearby_commits()
        and (position <= before_position or position >= after_position)
),

facts as (
    select
        incident_id, runner_key, project, position, is_after,
        unnest(map_entries(metadata), recursive := true)
    from (
        from nearby
        where pr is null and cardinality(metadata) > 0
        -- An old commit that is measured again has today's machine and versions.
        qualify row_number() over (
            partition by incident_id, runner_key, position order by run_at, run_id
        ) = 1
    )
),

-- A lasting difference is one that the nearby runs share; a pool of hosts or a nightly build makes
-- others.
compared as (
    select
        incident_id, runner_key, key,
        arg_max(value, position) filter (not is_after) as value_before,
        arg_min(value, position) filter (is_after) as value_after,
        not list_has_any(list(value) filter (not is_after), list(value) filter (is_after))
        and count(distinct value) <= greatest(2, count(*) / 3) as is_lasting,
        analysis.cause_of_fact(project, key, value_after, is_lasting) as cause
    from facts
    group by incident_id, runner_key, project, key
    having value_before != value_after
),

repeated as materialized (
    from nearby
    where is_end and pr is null and run_at is not null
    qualify count(*) over (partition by incident_id, runner_key, position) > 1
),

-- A test with two speeds, or on a restless host, is past the midpoint now and then in any case.
limits as (
    select
        incident_id, series_key, way, way * midpoint as halfway,
        greatest(halfway, max(way * value)) as new_limit
    from (from moves semi join repeated using (incident_id, runner_key)) as moves
    inner join analysis.points using (series_key)
    where previous_position - points.position between 1 and 2 * analysis.nearby_commits()
    group by incident_id, series_key, way, midpoint
),

remeasured as (
    select
        repeated.*, series_key,
        way * analysis.judged_value(statistic, unit, value, mean_s, median_s, min_s) as towards_new,
        towards_new < halfway as is_old,
        towards_new > new_limit as is_new
    from repeated
    inner join store.measurements using (run_key)
    inner join analysis.judged_tests using (runner_key, test_key)
    inner join limits using (incident_id, series_key)
),

-- Either one commit turned from the old level to the new, or the one before the change stayed at
-- the old level after a later one had left it.
reruns as (
    select
        incident_id, runner_key,
        max({has_turned: has_turned, commit_ref: commit_ref, on_day: on_day}) as rerun
    from (
        select incident_id, runner_key, commit_ref, has_turned, max(seen_at)::date as on_day
        from (
            select
                incident_id, runner_key, moves, commit_ref,
                max(run_at) filter (is_old) as old_at,
                min(run_at) filter (is_new) as new_at,
                case
                    when old_at < new_at then true
                    when bool_and(is_old and not is_after) and old_at > max(after_at) then false
                end as has_turned,
                if(has_turned, new_at, old_at) as seen_at
            from remeasured
            group by incident_id, runner_key, moves, commit_ref, series_key
        )
        group by incident_id, runner_key, moves, commit_ref, has_turned
        having count(has_turned) > moves / 2
    )
    group by incident_id, runner_key
),

sides as (
    select
        incident_id, runner_key, runner, environment, after_at,
        min(run_at) filter (not is_after) as before_at,
        min(commit_ref) filter (not is_after) as before_ref,
        min(commit_ref) filter (is_after) as after_ref,
        count(distinct position) filter (cardinality(metadata) > 0) = 2 as is_recorded
    from nearby
    where is_end
    group by all
)

select
    sides.*, count(*) over (partition by incident_id) as runners,
    coalesce(differences, []) as differences, rerun
from sides
left join (
    select
        incident_id, runner_key,
        list(
            {key: key, old: value_before, new: value_after, is_lasting: is_lasting, cause: cause}
            order by key
        )
            as differences
    from compared
    group by all
) using (incident_id, runner_key)
left join reruns using (incident_id, runner_key)
