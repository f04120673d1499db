-- One row per track: a series as one window sees it. Its points are lists, in commit order, and a
-- `step` is an index into them. A series that only pull requests have is a track without points.
with windowed as (
    select
        window_key,
        series_key,
        list({position: position, value: value} order by position) as measured,
        min(value) as lowest,
        min(abs(value)) filter (value != 0) as smallest
    from main_values
    inner join window_commits using (runner_key, position)
    group by window_key, series_key
),

seen as (
    select
        * replace (coalesce(measured, []) as measured),
        -- Means are noisier than the steadier statistics beside them, so they are a suite apart.
        window_key * sign(series_key) as suite_key,
        analysis.scale(direction, lowest, smallest) as scale
    from windowed
    full join (select distinct window_key, series_key from pr_rows) using (window_key, series_key)
    inner join analysis.judged_series using (series_key)
)

select
    (row_number() over (order by suite_key, test_id, metric, unit))::integer as track,
    window_key,
    suite_key,
    runner_key,
    series_key,
    family,
    is_timed,
    -- The reference tests show the host's speed. One function's parametrizations are at most an
    -- eighth of a large suite's, or a commit that slowed it would pass for a slow host.
    is_timed and row_number() over siblings <= greatest(
        analysis.smallest_suite(), count(*) over suite / analysis.smallest_suite()
    ) as is_reference,
    analysis.min_size(min_change_pct) as min_size,
    confidence_sigma,
    lowest,
    smallest,
    scale,
    [point.position for point in seen.measured] as positions,
    [point.value for point in seen.measured] as measured,
    [analysis.score(point.value, scale) for point in seen.measured] as scores
from seen
window
    suite as (partition by suite_key, is_timed),
    siblings as (
        partition by suite_key, is_timed, family
        order by len(seen.measured) desc, md5(test_id), metric
    )
