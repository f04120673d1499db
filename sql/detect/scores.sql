-- One row per point. `step` counts the series' own points, which may skip some of the lane's slots.
select
    series_key,
    main_values.lane_key,
    position,
    is_timed,
    is_voter,
    (row_number() over series)::integer as step,
    lag(position) over series as previous_position,
    value,
    lag(value) over series as previous_value,
    analysis.score(value, scale) as score,
    score - analysis.score(previous_value, scale) as difference,
    measurements,
    is_inferred
from main_values
inner join subjects using (series_key)
window series as (partition by series_key order by position)
