-- One row per point that a 5% rule would flag against the point before it.
-- kept
with flagged as (
    select
        window_key, runner_key, series_key,
        unnest([
            {
                position: positions[step],
                previous_position: positions[step - 1],
                value: measured[step],
                previous_value: measured[step - 1],
                host_size: (sensitivity * (hosts[step] - hosts[step - 1]))::float
            }
            for step in range(2, len(scores) + 1)
            if scores[step] - scores[step - 1] < ln(1 + analysis.naive_alarm_pct() / 100)
        ], recursive := true)
    from tracks
    inner join (select track, hosts, sensitivity from host_adjusted) using (track)
    where series_key > 0
)

from flagged semi join (from window_commits where is_core) using (window_key, position)
