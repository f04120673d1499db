-- One row per series and main commit: runs of main, and pull requests' baselines, which are taken
-- to have measured their base. Repeats of a commit make one point, as they prove nothing lasted.
with runs as (
    select run_key, slot, pr
    from analysis.runs
    inner join batch_slots using (lane_key, position)
    where is_on_trend
),

readings as (
    select series_key, slot, pr, if(pr is null, value, baseline_value) as reading
    from store.measurements
    inner join runs using (run_key)
    inner join analysis.tests using (test_key)
    where reading is not null
)

select
    series_key,
    slot,
    -- The median for up to four repeats and a trimmed mean beyond, at a fraction of the cost.
    case
        when count(*) <= 2 then (min(reading) + max(reading)) / 2
        else analysis.six_digits((sum(reading) - min(reading) - max(reading)) / (count(*) - 2))
    end as value,
    count(*)::integer as measurements,
    count(*) = count(pr) as is_inferred
from readings
group by series_key, slot
