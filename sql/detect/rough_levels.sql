-- One row per series and stretch between the steps of the first fit, with its level.
with located as (
    select * from analysis.locate_steps('rough_pieces', 'rough_points')
),

-- A stretch too short to be confirmed is no level: above all, not one slow host.
long_enough as (
    select series_key, first_step, is_fixed, size
    from located
    inner join rough_rules using (series_key)
    inner join (
        select series_key, max(first_step + points)::integer as end_step from rough_pieces group by all
    ) using (series_key)
    window series as (partition by series_key order by first_step)
    qualify
        is_fixed
        or (
            least(next_step, end_step) - first_step >= min_points
            and (
                first_step - lag(first_step) over series >= min_points
                or lag(is_fixed) over series
                or lag(size) over series * size > 0
            )
        )
),

stretches as (
    select *, lead(first_step, 1, 2147483647) over (partition by series_key order by first_step) as next_step
    from long_enough
)

select
    stretches.series_key,
    first_step,
    next_step,
    is_fixed,
    min(position) as first_position,
    max(position) as last_position,
    median(score) as level
from stretches
inner join rough_points
    on stretches.series_key = rough_points.series_key and step >= first_step and step < next_step
group by all
