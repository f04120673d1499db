-- One row per series and era that ends in a drop too recent to be fitted as a level: the last one
-- to three points are all well below the points before them.
with last_stretches as (
    select series_key, first_step, next_step
    from steps
    qualify coalesce(lead(is_fixed) over (partition by series_key order by first_step), true)
),

ends as (
    select
        adjusted.series_key,
        next_step,
        list(score order by step desc) as scores,
        list(noise ** -2 order by step desc) as weights
    from last_stretches
    inner join adjusted
        on
            last_stretches.series_key = adjusted.series_key
            and step >= greatest(first_step, next_step - 32)
            and step < next_step
    group by all
),

tried as (
    select
        series_key,
        (next_step - length)::integer as first_step,
        list_median(scores[length + 1:]) as before,
        before - list_median(scores[:length]) as size,
        before - list_max(scores[:length]) as least_size,
        size / sqrt(
            analysis.level_variance(list_sum(weights[:length]), length, spike)
            + 1 / list_sum(weights[length + 1:])
        ) as sigma,
        next_step,
        min_size,
        confidence_sigma
    from ends
    inner join rules using (series_key)
    inner join range(1, 4) as lengths (length) on length < least(min_points, len(scores))
)

select series_key, first_step, sigma
from tried
where sigma >= confidence_sigma and least_size >= greatest(min_size, size / 2)
qualify row_number() over (partition by series_key, next_step order by sigma::float desc, first_step) = 1
