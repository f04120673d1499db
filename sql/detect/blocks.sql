-- Each series cut into blocks of a few points. Points are clipped to two sigmas around the first
-- fit: that disarms stalls, while a step which that fit missed still shows.
select
    series_key,
    lane_key,
    era,
    min(step) as first_step,
    count(*) as points,
    sum(1 / (noise * noise)) as weight,
    sum((fitted + z * noise) / (noise * noise)) as total,
    sum(z) * sum(z) - sum(z * z) as cross_products,
    (count(*) - 1) * sum(z * z) as squares
from (select *, analysis.clamp((score - fitted) / noise, -2, 2) as z from adjusted)
inner join (select series_key, min_points from rules) using (series_key)
group by series_key, lane_key, era, (step - 1) // min_points
