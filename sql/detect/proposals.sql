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
    inner join rules using (series_key)
),

merged as (
    select * from analysis.merge_pieces('pieces')
)

select
    located.*,
    any_value(lane_key) as lane_key,
    min(position) as first_position,
    median(score) as level
from analysis.locate_steps('merged', 'adjusted') as located
inner join adjusted
    on located.series_key = adjusted.series_key and step >= first_step and step < next_step
group by all
