-- One row per point, ready for the second fit: its score without the host's effects, and its noise.
select
    series_key,
    residuals.lane_key,
    step,
    position,
    era,
    fitted,
    fitted + residual as score,
    rules.noise * unrest as noise
from residuals
inner join unrest using (lane_key, position)
inner join eras using (lane_key, position)
inner join rules using (series_key)
