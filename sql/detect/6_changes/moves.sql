-- One row per boundary between two levels of a track, other than at an annotated commit.
with paired as (
    select
        *,
        lag(last_position) over track as previous_position,
        lag(level) over track as level_before,
        lag(points) over track as points_before
    from track_levels
    window track as (partition by track order by first_step)
    qualify previous_position is not null
),

sized as (
    select
        track, paired.window_key, lane_key, series_key, is_voter,
        first_position as position,
        previous_position,
        level_before,
        level as level_after,
        level - level_before as size,
        points_before,
        paired.points as points_after,
        is_fixed as is_upheaval,
        is_slide,
        coalesce(paired.noise, plain.noise) as noise,
        coalesce(sigma, abs(size) / plain.noise / sqrt(1 / points_before + 1 / paired.points))
            as sigma,
        min_size
    from paired
    inner join (select track, lane_key, series_key, is_voter from tracks) using (track)
    inner join (from spreads where next_position = analysis.beyond())
        using (window_key, lane_key, series_key)
)

select * exclude (min_size)
from sized
where
    size != 0
    and not (is_upheaval and (sigma < analysis.outlier_sigmas() or abs(size) < min_size))
    -- A test that skipped the annotated commit restarts at its next one.
    and not exists (
        select 1
        from analysis.restarts
        where
            restarts.lane_key = sized.lane_key
            and restarts.position between previous_position + 1 and sized.position
    )
