-- One row per track: a series as one window sees it. Its points are lists, in commit order, and a
-- `step` is an index into them. A series that only pull requests have is a track without points.
with windowed as (
    select
        window_key,
        series_key,
        list(
            {
                position: position, value: value,
                measurements: measurements, is_inferred: is_inferred
            }
            order by position
        ) as readings,
        min(value) as lowest,
        min(abs(value)) filter (value != 0) as smallest
    from main_values
    inner join (select series_key, lane_key from analysis.series) using (series_key)
    inner join window_slots using (lane_key, position)
    group by window_key, series_key
),

seen as (
    select
        * replace (coalesce(readings, []) as readings),
        analysis.scale(direction, lowest, smallest) as scale
    from windowed
    full join (select distinct window_key, series_key from pr_rows) using (window_key, series_key)
    inner join analysis.series using (series_key)
)

select
    (row_number() over (order by window_key, test_id, metric, unit))::integer as track,
    window_key,
    lane_key,
    series_key,
    family,
    is_timed,
    is_timed and row_number() over siblings <= greatest(
        analysis.smallest_suite(), analysis.family_share() * count(*) over suite
    ) as is_voter,
    analysis.min_size(min_change_pct) as min_size,
    confidence_sigma,
    lowest,
    smallest,
    scale,
    len(readings)::integer as points,
    readings,
    [reading.position for reading in readings] as positions,
    [analysis.score(reading.value, scale) for reading in readings] as scores
from seen
window
    suite as (partition by window_key, is_timed),
    siblings as (
        partition by window_key, is_timed, family order by len(readings) desc, md5(test_id), metric
    )
