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
        list(noise ** -2 order by step desc) as weights,
        max(slot, 3) as slots
    from adjusted
    inner join last_stretches
        on
            last_stretches.series_key = adjusted.series_key
            and step >= greatest(first_step, next_step - 24)
            and step < next_step
    group by all
),

tried as (
    select
        series_key,
        family,
        next_step,
        (next_step - length)::integer as first_step,
        slots[length] as first_slot,
        list_median(scores[length + 1:]) as before,
        before - list_median(scores[:length]) as size,
        size / sqrt(
            analysis.level_variance(list_sum(weights[:length]), length, spike)
            + 1 / list_sum(weights[length + 1:])
        ) as sigma,
        confidence_sigma
    from ends
    inner join rules using (series_key)
    inner join range(1, 4) as lengths (length) on length < least(min_points, len(scores))
    where before - list_max(scores[:length]) >= greatest(min_size, size / 2)
),

-- Pull requests made on those commits inherit a real drop. If they lack it, a baseline stalled.
refuted as (
    select tried.series_key, first_step
    from tried
    inner join subjects using (series_key)
    inner join batch_slots as start on first_slot = start.slot
    inner join pr_rows
        on tried.series_key = pr_rows.series_key and pr_rows.position >= start.position
    group by tried.series_key, first_step, size
    having median(analysis.score(value, scale) - analysis.score(baseline_value, scale)) > size / 2
),

plausible as (
    select * from tried anti join refuted using (series_key, first_step)
    where sigma >= 0.6 * confidence_sigma
)

select series_key, first_step, sigma
from plausible
where
    -- A drop needs less evidence of its own when a sibling surely has the same one.
    exists (
        select 1
        from plausible as leaders
        where
            leaders.family = plausible.family
            and leaders.first_slot = plausible.first_slot
            and leaders.sigma >= leaders.confidence_sigma
            and analysis.is_similar(leaders.size, plausible.size)
    )
qualify row_number() over (
    partition by series_key, next_step order by sigma::float desc, first_step
) = 1
