-- Comparing two fitted levels. The macros of this folder read the analysis, so they are defined
-- after it, and they use CASE rather than if(), which DuckDB 1.4 clients cannot bind once stored.

-- One row per series and level, on which it stands from first_position to through_position.
create macro analysis.level_stretches() as table
with host_noise as (
    select lane_key, mad(host) / analysis.normal_quantile(0.25) as host_noise
    from analysis.hosts
    group by lane_key
)

select
    series_key,
    segments.lane_key,
    first_position,
    coalesce(lead(first_position) over levels - 1, last_position) as through_position,
    {
        level: level,
        value: analysis.unscore(level, scale),
        -- A level is unsure by its own error, by the luck of its hosts, and by any slope within
        -- it, which a drift or a step too small to find leaves: either end is half of that away.
        variance: level_error ** 2
        + case when series.is_timed then coalesce(host_noise, 0) ** 2 / segments.points else 0 end
        + coalesce(slope * segments.points, 0) ** 2 / 4,
        -- A level that has not lasted may be a mere streak, and the true one that of its neighbour.
        streak: case
            when segments.points >= series.confirm_runs then 0
            else coalesce(lag(level) over levels, lead(level) over levels, level) - level
        end,
        higher_is_better: higher_is_better,
        min_change_pct: min_change_pct,
        is_assumed: is_assumed
    } as side
from analysis.segments
inner join analysis.series using (series_key)
inner join analysis.noise using (series_key)
left join host_noise on segments.lane_key = host_noise.lane_key
window levels as (partition by series_key order by first_position);

-- The rows of `pairs`, whose `before` and `after` are two sides or NULL, with the change between.
create macro analysis.compare_levels(pairs) as table
with sized as (
    select
        *,
        before.value as value_before,
        after.value as value_after,
        -- A change from or to zero has a direction but no ratio.
        value_before > 0 and value_after > 0 as has_ratio,
        case when value_before = value_after then 0 else after.level - before.level end as change,
        analysis.interval_z() * sqrt(before.variance + after.variance) as margin,
        change - margin + least(after.streak, 0) - greatest(before.streak, 0) as low,
        change + margin + greatest(after.streak, 0) - least(before.streak, 0) as high,
        change is not null and (before.is_assumed or after.is_assumed) as is_noise_assumed
    from query_table(pairs)
)

select
    * exclude (before, after, has_ratio, change, margin, low, high),
    case
        when has_ratio then analysis.pct(change)
        else round(analysis.change_pct(value_before, value_after, after.higher_is_better), 2)
    end as change_pct,
    case when has_ratio then analysis.pct(low) end as low_pct,
    case when has_ratio then analysis.pct(high) end as high_pct,
    case
        when before is null then 'added'
        when after is null then 'removed'
        when abs(change_pct) < after.min_change_pct or change_pct = 0
            then case when is_noise_assumed then 'unsure' else 'unchanged' end
        when has_ratio and abs(change) <= margin then 'unsure'
        when low <= 0 and high >= 0 and abs(change) > margin then 'unconfirmed'
        when change_pct < 0 then 'worse'
        else 'better'
    end as verdict,
    case when has_ratio then {change: change, low: low, high: high} end as terms
from sized;

-- An aggregate: the geometric mean of changes. Tests that share a host or code err together, so
-- its bounds are the means of theirs, which hold however they are correlated.
create macro analysis.mean_change(terms) as {
    tests: count(terms),
    change_pct: analysis.pct(avg(terms.change)),
    low_pct: analysis.pct(avg(terms.low)),
    high_pct: analysis.pct(avg(terms.high)),
    verdict: case
        when avg(terms.high) < 0 then 'worse'
        when avg(terms.low) > 0 then 'better'
        when abs(analysis.pct(avg(terms.change))) >= analysis.default_min_change_pct() then 'unsure'
        when count(terms) > 0 then 'unchanged'
    end
};
