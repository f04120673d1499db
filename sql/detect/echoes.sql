-- One row per step that is believed on less evidence, because another test moved by a similar size
-- at the same commit. Only one commit is tried instead of all, so chance has far fewer tries.
with leaders as (
    select series_key, proposals.lane_key, first_position as cut, family, size
    from proposals
    inner join rules using (series_key)
    where sigma >= 1.2 * confidence_sigma and abs(size) >= min_size
),

splits as (
    select
        series_key, lane_key, cut, stretch, first_step,
        sum(points) over onward as points_after,
        sum(weight) over onward as weight_after,
        sum(total) over onward as total_after,
        sum(points) over whole - points_after as points_before,
        sum(weight) over whole - weight_after as weight_before,
        sum(total) over whole - total_after as total_before
    from cells
    window
        whole as (
            partition by series_key, stretch order by first_step desc
            rows between unbounded preceding and unbounded following
        ),
        onward as (partition by series_key, stretch order by first_step desc rows unbounded preceding)
),

candidates as (
    select
        series_key, lane_key, cut, stretch, first_step,
        total_after / weight_after - total_before / weight_before as size,
        abs(size) / sqrt(1 / weight_before + 1 / weight_after) as sigma
    from splits
    where least(points_before, points_after) > 4
    union all
    select series_key, lane_key, first_position, null, first_step, size, sigma
    from proposals
    where not is_fixed
),

supported as (
    select
        candidates.series_key,
        stretch,
        first_step,
        sigma,
        confidence_sigma * if(bool_or(leaders.family = rules.family), 0.6, 0.85) as needed_sigma
    from candidates
    inner join rules using (series_key)
    inner join leaders on candidates.lane_key = leaders.lane_key and candidates.cut = leaders.cut
    where
        leaders.series_key != candidates.series_key
        and sigma >= 0.6 * confidence_sigma
        and abs(candidates.size) >= min_size
        and analysis.is_similar(candidates.size, leaders.size)
    group by candidates.series_key, stretch, first_step, sigma, confidence_sigma
)

select series_key, first_step, needed_sigma
from supported
where sigma >= needed_sigma
qualify
    stretch is null
    or row_number() over (partition by series_key, stretch order by sigma::float desc, first_step) = 1
