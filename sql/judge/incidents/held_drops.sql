-- One row per recorded drop of a confirmed incident that the fit has lost, but whose values still
-- show it at half the usual bar. So an incident goes only when its evidence clearly has.
with lost as (
    select incident_id, series_key, runner_key, earliest, latest
    from recorded_drops
    anti join matches using (entry)
    anti join (from matches where not is_recovered) using (incident_id)
    where was_confirmed and not (is_withdrawn or is_annotated or is_bar_raised is true)
),

sides as materialized (
    select
        incident_id, series_key, lost.runner_key, earliest, latest, noise.spread, min_size,
        list(analysis.score(value, scale) - cpu_effect order by position) as measured,
        list(host_effect order by position) as hosts,
        list(position order by position) as positions,
        count(*) filter (position < earliest) as old_points,
        count(*) filter (position < latest) + 1 as first_step
    from analysis.points
    inner join lost using (series_key)
    inner join analysis.noise using (series_key)
    group by all
),

-- It may have lasted only a few commits, or show only over many.
pairs as materialized (
    select
        sides.*,
        greatest(old_points - analysis.reach(), 0) + 1 as old_step,
        [score - hosts[step] for score, step in measured] as scores,
        scores[old_step:old_points] as before,
        scores[first_step:first_step + length - 1] as after,
        confidence_sigma / 2 as sigmas,
        false as is_best_of, 0 as low_frequency, 0 as slow_outlier, 0 as fast_outlier
    from (select * replace (min_size / 2 as min_size) from sides) as sides
    inner join (select series_key, confidence_sigma from analysis.series) using (series_key)
    cross join unnest(
        [analysis.shortest_streak(), analysis.dozen(), analysis.reach()]
    ) as lengths (length)
    where old_points > 0 and first_step <= len(measured)
),

shown as (
    select
        * exclude (level_before, level_after),
        list_median(measured[old_step:old_points]) as level_before,
        list_median(measured[first_step:first_step + len(after) - 1]) as level_after,
        list_median(measured[greatest(first_step, len(measured) - analysis.dozen() + 1):])
            as latest_level,
        -- It is back from the commit after which its values are most surely nearer the old level.
        [list_sum([(each > compared.level_before + size / 2)::integer - 0.5 for each in scores[step:]])
         for step in range(
             first_step + 1, least(len(scores), first_step + analysis.period()) + 1
         )] as returns
    from analysis.compare('pairs') as compared
    where outcome = 'worse'
)

select
    incident_id as held_by, series_key, runner_key, latest as position, earliest, latest, size,
    spread,
    level_before, level_after, latest_level, -size / error as sigma,
    len(before) as points_before,
    len(after) as points_after,
    case when latest_level > (level_before + level_after) / 2 then
        positions[first_step + list_position(returns, list_max(returns))]
    end as recovered_position,
    (
        coalesce(list_position(positions, recovered_position), len(positions) + 1) - first_step
    )::integer
        as lasted,
    true as is_confirmed,
    false as ends_brief_rise,
    false as is_of_mean,
    was_suite_wide as is_suite_wide
from shown
inner join (select incident_id, was_suite_wide from store.incidents) using (incident_id)
where level_before - level_after >= min_size
qualify row_number() over (
    partition by series_key, latest order by len(after) desc, incident_id
) = 1
