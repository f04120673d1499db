-- One row per point. `step` counts the series' own points, which may skip some of the lane's slots.
with sequenced as (
    select
        *,
        (row_number() over series)::integer as step,
        lag(slot) over series as previous_slot,
        lag(value) over series as previous_value
    from main_values
    window series as (partition by series_key order by slot)
)

select
    sequenced.*,
    is_voter,
    analysis.score(value, scale) as score,
    score - analysis.score(previous_value, scale) as difference
from sequenced
inner join subjects using (series_key)
