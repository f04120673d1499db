-- One row per series, with all that is needed to judge a single new measurement of it.
--
-- A test that has never stalled may do so next. How likely that is shows in how often the lane's
-- tests have had a first surprise, so `chance_drop` is at least the size that surprises reach in
-- one run out of twenty. What a test borrows from others is capped, so that a 20% drop counts.
-- kept
with surprises as (
    select lane_key, list(surprise order by surprise desc)[1 + max(points) // 20] as surprise
    from spreads
    inner join subjects using (series_key)
    where is_timed
    group by lane_key
)

select
    series_key,
    lane_key,
    points,
    scale,
    is_timed,
    min_size,
    confidence_sigma,
    noise_samples,
    noise_samples < 3 as is_assumed,
    sensitivity,
    spreads.noise,
    far,
    is_two_speed,
    greatest(
        1.3 * deep_dip,
        1.3 * far,
        least(0.16, greatest(
            0.8 * max(if(deep_dip > 4 * spreads.noise, deep_dip, 0)) over siblings,
            if(is_timed, 1.2 * surprises.surprise, 0)
        ))
    ) as chance_drop
from subjects
inner join spreads using (series_key)
inner join sensitivities using (series_key)
inner join rough_noise using (series_key)
left join surprises using (lane_key)
window siblings as (partition by lane_key, family, is_timed)
