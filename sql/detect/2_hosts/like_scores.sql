-- One row per track, with its scores as if one CPU model had run them all.
with points as (
    select track, window_key, series_key, unnest(positions) as position, unnest(scores) as score
    from tracks
    semi join cpu_offsets using (window_key, series_key)
),

pooled as (
    select track, list(score - coalesce(cpu_offset, 0) order by position) as scores
    from points
    inner join window_commits using (window_key, position)
    left join cpu_offsets using (window_key, series_key, cpu)
    group by track
)

select tracks.* exclude (measured) replace (coalesce(pooled.scores, tracks.scores) as scores)
from tracks
left join pooled using (track)
