-- Each series cut into blocks of a few points. Points are clipped to two sigmas around the first
-- fit: that disarms stalls, while a step which that fit missed still shows.
with clipped as (
    select *, analysis.clamp((score - fitted) / noise, -2, 2) as z
    from adjusted
    inner join (select series_key, min_points from subjects) using (series_key)
)

select
    series_key,
    era,
    min(step) as first_step,
    count(*) as points,
    sum(1 / (noise * noise)) as weight,
    sum((fitted + z * noise) / (noise * noise)) as total,
    sum(z) * sum(z) - sum(z * z) as cross_products,
    (count(*) - 1) * sum(z * z) as squares
from clipped
group by series_key, era, (step - 1) // min_points
