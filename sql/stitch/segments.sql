-- One row per series and level, joined across the windows that it spans, with the sums from which a
-- slope is worked out. `slope` is that within the level, with the host left in.
-- kept
with pieces as (
    select
        levels.*,
        noise,
        analysis.score(value, scale) as score,
        sum(starts_in_core::integer) over series as segment,
        sum(core_points) over series - (core_points - 1) / 2 as middle_step
    from analysis.levels
    inner join noise using (series_key)
    where core_points > 0
    window series as (partition by series_key order by first_core_position)
),

joined as (
    select
        series_key,
        lane_key,
        min(first_core_position) as first_position,
        max(last_core_position) as last_position,
        sum(core_points)::integer as points,
        round(sum(core_points * score) / sum(core_points), 9) as level,
        -- The standard error of a median is a quarter more than that of a mean.
        1.25 * any_value(noise) / sqrt(sum(core_points)) as level_error,
        sum(core_points * middle_step) / sum(core_points) as middle_step,
        analysis.pooled_moments(moments, core_points, pieces.middle_step) as moments,
        analysis.pooled_moments(raw_moments, core_points, pieces.middle_step) as raw_moments
    from pieces
    group by series_key, lane_key, segment
)

select *, raw_moments.crossed / nullif(raw_moments.stepped, 0) as slope from joined
