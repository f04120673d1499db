-- One row per series and main commit: runs of main, and pull requests' baselines, which are taken
-- to have measured their base. Repeats of a commit make one point, since they prove nothing lasted.
with readings as (
    select series_key, runs.lane_key, position, pr, if(pr is null, value, baseline_value) as reading
    from store.measurements
    inner join (from analysis.runs semi join batch using (lane_key)) as runs using (run_key)
    inner join analysis.tests using (test_key)
    where is_on_trend and reading is not null
)

select
    series_key,
    lane_key,
    position,
    -- The median for up to four repeats and a trimmed mean beyond, at a fraction of the cost.
    case
        when count(*) <= 2 then (min(reading) + max(reading)) / 2
        else analysis.six_digits((sum(reading) - min(reading) - max(reading)) / (count(*) - 2))
    end as value,
    count(*)::integer as measurements,
    count(*) = count(pr) as is_inferred
from readings
group by series_key, lane_key, position
