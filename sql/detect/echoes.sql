-- One row per step that is believed on less evidence, because another test moved by a similar size
-- at the same commit. Only one commit is tried instead of all, so chance has far fewer tries.
with leaders as (
    select series_key, first_slot as cut, family, size
    from proposals
    inner join subjects using (series_key)
    where sigma >= 1.2 * confidence_sigma and abs(size) >= min_size
),

wholes as (
    select series_key, stretch, sum(points) as points, sum(weight) as weight, sum(total) as total
    from cells
    group by series_key, stretch
),

splits as (
    select
        series_key,
        cut,
        stretch,
        first_step,
        sum(weight) over onward as weight_after,
        sum(total) over onward as total_after
    from cells
    window onward as (
        partition by series_key, stretch order by first_step desc rows unbounded preceding
    )
),

candidates as (
    select
        series_key,
        cut,
        stretch,
        first_step,
        total_after / weight_after - (total - total_after) / (weight - weight_after) as size,
        abs(size) * sqrt(greatest(weight - weight_after, 0) * weight_after / weight) as sigma
    from splits
    inner join wholes using (series_key, stretch)
    where first_step - stretch > 4 and stretch + points - first_step > 4
    union all
    select series_key, first_slot, null, first_step, size, sigma
    from proposals
    where not is_fixed
),

-- In a suite-wide step every test leads, so only those that need support are paired with them.
in_need as materialized (
    select candidates.*, family, confidence_sigma
    from candidates
    inner join subjects using (series_key)
    where sigma between 0.6 * confidence_sigma and 2 * confidence_sigma and abs(size) >= min_size
),

supported as (
    select
        in_need.series_key,
        stretch,
        first_step,
        sigma,
        confidence_sigma * if(bool_or(leaders.family = in_need.family), 0.6, 0.85) as needed_sigma
    from in_need
    inner join leaders using (cut)
    where
        leaders.series_key != in_need.series_key
        and analysis.is_similar(in_need.size, leaders.size)
    group by in_need.series_key, stretch, first_step, sigma, confidence_sigma
)

select series_key, first_step, needed_sigma
from supported
where sigma >= needed_sigma
qualify
    stretch is null
    or row_number() over (
        partition by series_key, stretch order by sigma::float desc, first_step
    ) = 1
