-- One row per lane, with a fingerprint of everything that its detection depends on. Lanes whose
-- fingerprint is unchanged are not analysed again, and so give the same answers as a rebuild.
-- kept
with inputs as (
    select lane_key, hash('run', run_key, pr, position, is_on_trend, same_host) as input
    from runs
    where forgotten_at is null
    union all
    select lane_key, hash('test', test_key, series_key) from tests
    union all
    select lane_key, hash(series_key, test_id, min_change_pct, confidence_sigma, confirm_runs)
    from series
    union all
    select lane_key, hash('restart', position) from restarts
),

sizes as (
    select lane_key, sum(result_count)::bigint as results from runs group by lane_key
)

select lane_key, results, sum(input)::varchar as fingerprint
from inputs
inner join sizes using (lane_key)
group by lane_key, results
