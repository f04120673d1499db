-- One row per point that a 5% rule would flag against the point before it, where no level changed.
-- kept
with flagged as (
    select
        track, window_key, lane_key, series_key,
        unnest([
            {
                position: readings[step].position,
                previous_position: readings[step - 1].position,
                value: readings[step].value,
                previous_value: readings[step - 1].value,
                size: (scores[step] - scores[step - 1])::float,
                host_size: (hosts[step] - hosts[step - 1])::float,
                plain_size: (plain_scores[step] - plain_scores[step - 1])::float
            }
            for step in range(2, points + 1)
            if scores[step] - scores[step - 1] < ln(1 + analysis.naive_alarm_pct() / 100)
        ], recursive := true)
    from tracks
    inner join (select track, hosts, plain_scores from host_adjusted) using (track)
)

select flagged.* exclude (track), coalesce(here.cpu != before.cpu, false) as is_other_cpu
from flagged
inner join window_slots as here using (window_key, position)
inner join window_slots as before
    on flagged.window_key = before.window_key and previous_position = before.position
anti join (select track, first_position from track_levels where is_fixed) as eras
    on flagged.track = eras.track and flagged.position = first_position
anti join (from marked_moves where size < 0 and not is_gradual) as drops
    on flagged.track = drops.track and flagged.position = drops.position
where here.is_core
