-- One row per series in the batch, with its thresholds and the scale of its scores.
with ranges as (
    select
        series_key,
        count(*) as points,
        min(value) as lowest,
        min(abs(value)) filter (value != 0) as smallest
    from main_values
    group by series_key
)

select
    series_key,
    lane_key,
    family,
    is_timed,
    -- The tests whose median is taken for the host. One function with dozens of parametrizations
    -- gets only a few votes, or a commit that slowed it would pass for a slow host.
    is_timed and row_number() over siblings
    <= greatest(analysis.smallest_suite(), count(*) over suite / 8) as is_voter,
    coalesce(points, 0)::integer as points,
    {
        direction: direction,
        shift: if(lowest < 0, -2 * lowest, 0),
        floor: coalesce(if(lowest <= 0, smallest / 2, smallest / 1000), 1e-15)
    } as scale,
    -ln(1 - min_change_pct / 100) as min_size,
    confidence_sigma,
    confirm_runs,
    -- Shorter stretches are left to `tails`.
    least(confirm_runs, 4) as min_points
from analysis.series
semi join batch using (lane_key)
left join ranges using (series_key)
window
    suite as (partition by lane_key, is_timed),
    siblings as (
        partition by lane_key, is_timed, family
        order by ranges.points desc nulls last, md5(test_id), metric
    )
