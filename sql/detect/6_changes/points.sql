-- One row per series and slot, as the trend line shows it. `host_effect` is the part of its score
-- that is put down to the host and its CPU model.
-- kept
select window_key, lane_key, series_key, reading.*, host_effect::float as host_effect
from (
    select
        window_key, lane_key, series_key, core_first, core_last,
        unnest(readings) as reading,
        unnest(scores) - unnest(plain_scores) as host_effect
    from tracks
    inner join (select track, plain_scores from host_adjusted) using (track)
    inner join batch_windows using (window_key, lane_key)
)
where reading.position between core_first and core_last
