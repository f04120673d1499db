-- One row per recorded drop of a confirmed incident that the fit has lost, but whose values still
-- show it at half the usual bar. So an incident goes only when its evidence clearly has.
-- needs recorded_drops anti join matches using (entry) where was_confirmed and not is_withdrawn
with lost as (
    select incident_id, series_key, runner_key, earliest, latest, was_suite_wide
    from recorded_drops
    anti join matches using (entry)
    anti join (from matches where not is_recovered) using (incident_id)
    where was_confirmed and not (is_withdrawn or is_annotated or is_bar_raised is true)
),

sides as (
    select
        lost.*,
        noise.spread,
        min_size / 2 as min_size,
        confidence_sigma / 2 as sigmas,
        list(analysis.score(value, scale) - cpu_effect order by position) as measured,
        list(analysis.score(value, scale) - cpu_effect - host_effect order by position) as scores,
        list(position order by position) as positions,
        count(*) filter (position < earliest) as last_old,
        count(*) filter (position < latest) + 1 as first_new
    from analysis.points
    inner join lost using (series_key)
    inner join analysis.noise using (series_key)
    inner join (select series_key, confidence_sigma from analysis.series) using (series_key)
    group by all
    having last_old > 0 and first_new <= count(*)
),

-- It may have lasted only a few commits, or show only over many.
pairs as materialized (
    select
        sides.*,
        greatest(last_old - analysis.reach(), 0) + 1 as first_old,
        scores[first_old:last_old] as before,
        scores[first_new:first_new + length - 1] as after,
        0 as low_frequency, 0 as slow_outlier, 0 as fast_outlier
    from sides
    cross join unnest([analysis.shortest_streak(), analysis.dozen(), analysis.reach()]) _ (length)
),

shown as (
    select
        * exclude (level_before, level_after),
        list_median(measured[first_old:last_old]) as level_before,
        list_median(measured[first_new:first_new + len(after) - 1]) as level_after,
        list_median(measured[first_new:][-analysis.dozen():]) as latest_level,
        -- It is back from the commit after which its values are most surely nearer the old level.
        [
            list_sum([sign(each - compared.level_before - size / 2) for each in scores[step:]])
            for step in range(first_new + 1, least(len(scores), first_new + analysis.period()) + 1)
        ] as votes
    from analysis.compare('pairs') as compared
    where outcome = 'worse'
)

select
    incident_id as held_by, series_key, runner_key, latest as position, earliest, latest,
    size, spread, level_before, level_after, latest_level,
    -size / error as sigma,
    len(before)::integer as points_before,
    len(after)::integer as points_after,
    case when latest_level > (level_before + level_after) / 2
        then positions[first_new + list_position(votes, list_max(votes))]
    end as recovered_position,
    len([1 for each in positions[first_new:] if (each < recovered_position) is not false])::integer
        as lasted,
    true as is_confirmed,
    false as ends_brief_rise,
    false as is_of_mean,
    was_suite_wide as is_suite_wide
from shown
where level_before - level_after >= min_size
qualify row_number() over (partition by series_key, latest order by -points_after, held_by) = 1
