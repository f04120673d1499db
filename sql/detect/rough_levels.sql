-- One row per series and stretch between the steps of the first fit, with its level.
with ends as (
    select series_key, max(first_step + points) as end_step from rough_pieces group by series_key
),

-- A stretch too short to be confirmed is no level: above all, not one slow host.
long_enough as (
    select series_key, first_step, is_fixed
    from analysis.locate_steps('rough_pieces', 'rough_points')
    inner join rough_rules using (series_key)
    inner join ends using (series_key)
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

stretches as materialized (
    select
        *,
        lead(first_step, 1, analysis.beyond()) over (
            partition by series_key order by first_step
        ) as next_step
    from long_enough
),

levels as (
    select
        series_key,
        first_step,
        min(slot) as first_slot,
        max(slot) as last_slot,
        median(score) as level
    from rough_points
    inner join stretches using (series_key)
    where step >= first_step and step < next_step
    group by series_key, first_step
)

select * from stretches inner join levels using (series_key, first_step)
