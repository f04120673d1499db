-- One row per boundary between two levels of a series, other than at an annotated commit.
with paired as (
    select
        *,
        lag(last_position) over series as previous_position,
        lag(level) over series as level_before,
        lag(points) over series as points_before
    from segments
    window series as (partition by series_key order by first_step)
    qualify previous_position is not null
)

select
    series_key,
    paired.lane_key,
    first_step,
    first_position as position,
    previous_position,
    level_before,
    level as level_after,
    level - level_before as size,
    points_before,
    paired.points as points_after,
    is_fixed as is_upheaval,
    coalesce(
        if(is_fixed, null, sigma),
        abs(size) / (noise * sqrt(1 / points_before + 1 / paired.points))
    ) as strength
from paired
inner join rules using (series_key)
inner join eras on paired.lane_key = eras.lane_key and first_position = eras.position
where size != 0 and not (is_fixed and (is_annotated or strength < 3 or abs(size) < min_size))
