-- The first fit: medians of a few points each, which no single stall can move, merged into levels.
with blocks as (
    select
        series_key,
        era,
        min(step) as first_step,
        count(*) as points,
        -- A median is noisier than a mean.
        count(*) / (1.1 * any_value(noise)) ** 2 as weight,
        weight * median(score) as total
    from rough_points
    inner join rough_rules using (series_key)
    group by series_key, era, (step - 1) // min_points
),

pieces as (
    select
        first_pieces.*,
        needed_sigma,
        min_size,
        least(min_points, 3) as min_points,
        -- Slow hosts come in streaks.
        if(series_key < 0, 2.3 * sqrt(points / weight), 0) as spike,
        0::double as wander
    from analysis.first_pieces('blocks') as first_pieces
    inner join rough_rules using (series_key)
)

select * from analysis.merge_pieces('pieces')
