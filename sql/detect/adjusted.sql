-- One row per point, ready for the second fit: its score without the host's effects, and its noise.
select
    series_key,
    step,
    slot,
    era,
    fitted,
    fitted + residual as score,
    plain_residual,
    noise * unrest as noise
from residuals
inner join unrest using (slot)
inner join spreads using (series_key)
