-- One row per shift and runner where measuring one of the two commits again is evidence. Either one
-- commit turned from the old level to the new, or the one before the change stayed at the old level
-- after a later one had left it.
-- needs neighbouring_runs
-- needs analysis.commit_runs where pr is null group by runner_key, position having count(*) > 1
with repeated as materialized (
    select
        incident_id, runner_key, moves, after_at, commit_ref, run_key, run_at,
        position = before_position as is_before
    from neighbouring_runs
    inner join analysis.commit_runs using (runner_key)
    where position in (before_position, after_position) and pr is null and run_at is not null
    qualify count(*) over (partition by incident_id, runner_key, position) > 1
),

-- A test with two speeds, or on a restless host, is past the midpoint now and then in any case.
limits as (
    select
        incident_id, series_key, way,
        way * midpoint as old_limit,
        greatest(old_limit, max(way * value)) as new_limit
    from (select incident_id, unnest(moves, recursive := true) from shifts)
    semi join repeated using (incident_id, runner_key)
    inner join analysis.points using (series_key)
    where previous_position - points.position between 1 and 2 * analysis.nearby_commits()
    group by incident_id, series_key, way, midpoint
),

remeasured as (
    select
        *,
        way * analysis.judged_value(statistic, unit, value, mean_s, median_s, min_s) as reached
    from repeated
    inner join store.measurements using (run_key)
    inner join analysis.judged_tests using (runner_key, test_key)
    inner join limits using (incident_id, series_key)
),

by_series as (
    select
        incident_id, runner_key, moves, commit_ref,
        max(run_at) filter (reached < old_limit) as old_at,
        min(run_at) filter (reached > new_limit) as new_at,
        case
            when old_at < new_at then true
            when bool_and(is_before and reached < old_limit) and old_at > max(after_at) then false
        end as has_turned
    from remeasured
    group by incident_id, runner_key, moves, commit_ref, series_key
)

select distinct on (incident_id, runner_key)
    incident_id,
    'environment' as cause,
    if(has_turned, 'proof', 'against') as weight,
    format(
        if(
            has_turned,
            '{} was at the old level at first, and at the new one when measured again on {}.',
            '{} was still at the old level when measured again on {}, after the change.'
        ),
        analysis.short_sha(commit_ref), max(if(has_turned, new_at, old_at))::date
    ) as statement
from by_series
group by incident_id, runner_key, moves, commit_ref, has_turned
having count(has_turned) > moves / 2
order by has_turned desc, commit_ref desc
