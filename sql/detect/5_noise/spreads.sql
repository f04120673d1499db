-- One row per track and period, with all that is needed to judge one more run there.
-- kept
with residual_tracks as materialized (
    from analysis.measure_residuals('peer_adjusted', 'track_levels', 'young_noises')
),

named as (
    select track, window_key, series_key, points, test_id, metric, unit
    from tracks
    inner join analysis.series using (series_key)
),

-- Medians with no history vary no more than the same test's means, so they borrow those limits.
lenders as (
    select own.track, coalesce(means.track, own.track) as lender
    from named as own
    left join named as means
        on
            own.window_key = means.window_key
            and own.test_id = means.test_id
            and own.unit = means.unit
            and own.metric = 'median_' || means.metric
            and own.points < least(analysis.young_points(), means.points)
)

select
    window_key, lane_key, series_key, is_timed, min_size, lowest, smallest, scale, sensitivity,
    -- The lender's peers are not the borrower's.
    spreads.* exclude (track, age) replace (if(lender = tracks.track, adjusted, plain) as adjusted),
    samples < analysis.measured_samples() as is_assumed,
    lender != tracks.track as is_borrowed
from tracks
inner join lenders using (track)
inner join analysis.measure_spreads('residual_tracks', 0) as spreads on lender = spreads.track
inner join (select track as lender, sensitivity from host_adjusted) using (lender)
