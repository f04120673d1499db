-- One row per series and stretch between the steps of the second fit, with its level. The bar is
-- lower than in the end, because a step that other tests share needs less evidence of its own.
with pieces as (
    select
        first_pieces.*,
        0.8 * confidence_sigma as needed_sigma,
        0.8 * min_size as min_size,
        1 as min_points,
        0::double as spike,
        0::double as wander
    from analysis.first_pieces('blocks') as first_pieces
    inner join subjects using (series_key)
),

merged as materialized (
    select * from analysis.merge_pieces('pieces')
),

stretches as materialized (
    select * from analysis.locate_steps('merged', 'adjusted')
),

levels as (
    select series_key, first_step, min(slot) as first_slot, median(score) as level
    from adjusted
    inner join stretches using (series_key)
    where step >= first_step and step < next_step
    group by series_key, first_step
)

select * from stretches inner join levels using (series_key, first_step)
