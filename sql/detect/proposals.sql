-- One row per series and stretch between the steps of the second fit, with its level. The bar is
-- lower than in the end, because a step that other tests share needs less evidence of its own.
with blocks as (
    select
        series_key,
        era,
        min(step) as first_step,
        count(*) as points,
        sum(adjusted.noise ** -2) as weight,
        sum(
            analysis.clamp(score, fitted - 2 * adjusted.noise, fitted + 2 * adjusted.noise)
            / adjusted.noise ** 2
        ) as total
    from adjusted
    inner join rules using (series_key)
    group by series_key, era, (step - 1) // min_points
),

pieces as (
    select
        blocks.*,
        first_step = min(first_step) over (partition by series_key, era) as is_fixed,
        0.8 * confidence_sigma as needed_sigma,
        0.8 * min_size as min_size,
        1 as min_points,
        0::double as spike
    from blocks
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
