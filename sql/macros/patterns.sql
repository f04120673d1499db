-- Takes the strongest shared pattern out of `residuals`: hosts differ in more than speed, so the
-- memory-bound tests, say, rise and fall together. This is one round of power iteration towards the
-- first principal component. A residual with no `pattern_noise` takes no part and is left alone.
create macro analysis.without_pattern(residuals) as table
with standardised as not materialized (
    select
        series_key, lane_key, position, pattern_noise,
        analysis.clamp(residual / pattern_noise, -3, 3) as z
    from query_table(residuals)
    where pattern_noise is not null
),

guess as (
    select lane_key, position, avg(z) as strength from standardised group by all
),

loadings as (
    select series_key, avg(z * strength) as loading
    from standardised
    inner join guess using (lane_key, position)
    group by all
),

pattern as (
    select lane_key, position, avg(z * loading) as strength
    from standardised
    inner join loadings using (series_key)
    group by all
    having count(*) >= analysis.smallest_suite()
),

slopes as (
    select series_key, sum(z * pattern_noise * strength) / nullif(sum(strength * strength), 0) as slope
    from standardised
    inner join pattern using (lane_key, position)
    group by all
)

select points.* replace (residual - coalesce(slope * strength, 0) as residual)
from query_table(residuals) as points
left join pattern using (lane_key, position)
left join slopes using (series_key);
