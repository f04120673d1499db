-- One row per slot: how noisy its run was, as a multiple of the lane's usual noise. On a busy host
-- every test is unreliable, so such a run counts for less.
with scales as materialized (
    select series_key, greatest(analysis.robust_sd(residual), analysis.least_noise()) as scale
    from residuals
    group by series_key
),

variances as (
    select slot, count(*) as tests, avg(least(residual * residual / (scale * scale), 9)) as variance
    from residuals
    inner join scales using (series_key)
    group by slot
),

ratios as (
    select
        slot,
        era,
        tests,
        variance / greatest(median(variance) over (partition by lane_key), 0.5) as ratio
    from variances
    inner join eras using (slot)
)

select
    slot,
    era,
    -- Shrunk towards 1 in a small suite, where the ratio is mostly chance.
    if(
        tests >= analysis.smallest_suite(),
        sqrt(greatest((tests * ratio + 5) / (tests + 5), 0.25)),
        1
    ) as unrest
from ratios
