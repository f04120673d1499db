-- One row per track and level, with the step that starts it.
select
    *,
    level - lag(level) over track as size,
    lag(first_step) over track as previous_step
from analysis.fit_levels('adjusted', 'periods')
window track as (partition by track order by first_step)
