-- One row per track and level, with what its part in the window's core adds to a stitched level.
-- kept
with bounded as (
    select
        track_levels.*,
        lane_key, series_key, scale, core_first,
        greatest(first_step, 1 + len([1 for each in positions if each < core_first])) as core_step,
        least(next_step - 1, len([1 for each in positions if each <= core_last])) as last_core_step
    from tracks
    inner join track_levels using (track, window_key)
    inner join batch_windows using (window_key, lane_key)
)

select
    bounded.window_key, lane_key, series_key, first_position, last_position, points, level,
    coalesce(lead(first_position) over (partition by track order by first_step), analysis.beyond())
        as next_position,
    analysis.unscore(level, scale) as value,
    first_position >= core_first as starts_in_core,
    greatest(last_core_step - core_step + 1, 0)::integer as core_points,
    positions[core_step] as first_core_position,
    positions[last_core_step] as last_core_position,
    analysis.moments(plain_scores[core_step:last_core_step]) as moments,
    -- With the host left in, since a slow slide of the whole suite looks like the host's.
    analysis.moments(like_scores.scores[core_step:last_core_step]) as raw_moments
from bounded
inner join (select track, positions, plain_scores from peer_adjusted) using (track)
inner join (select track, scores from like_scores) as like_scores using (track)
