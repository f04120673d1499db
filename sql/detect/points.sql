-- One row per series and main commit, as the trend line shows it.
-- kept
select
    series_key,
    scores.lane_key,
    scores.position,
    step,
    value,
    (adjusted.score - scores.score)::float as adjustment,
    measurements,
    is_inferred
from scores
inner join adjusted using (series_key, step)
