-- One row per series, with what a change in it must reach.
select
    series_key,
    subjects.lane_key,
    family,
    subjects.confidence_sigma,
    subjects.min_size,
    min_points,
    noise,
    -- The part of the farthest residuals that normal noise does not explain.
    sqrt(greatest(far ** 2 - (2.5 * noise) ** 2, 0)) as spike
from subjects
inner join noise using (series_key)
