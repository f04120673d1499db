-- One row per series with a trend line: how noisy it has lately been, and in what way.
with limited as (
    select
        *,
        analysis.limit_from_level(limits, min_size, 1, last_level_points, 0) as limit_size,
        round(100 * noise, 2) as noise_pct,
        case
            when summaries.points < analysis.short_history() then 'unknown'
            when is_two_speed then 'two-speed'
            when
                noise > analysis.spiky_noise()
                or limits.dip
                > greatest(analysis.spike_sigmas() * noise, analysis.least_labelled_size())
                then 'spiky'
            else 'stable'
        end as label
    from analysis.summaries
    inner join analysis.series using (series_key, lane_key)
    inner join analysis.noise using (series_key, lane_key)
    where branch is null
)

select
    project,
    runner,
    environment,
    test_id,
    metric,
    points,
    noise_pct,
    label,
    -analysis.pct(-limit_size) as detectable_pct,
    round(sensitivity, 2) as host_sensitivity,
    false_alarms,
    is_muted,
    is_assumed as is_noise_assumed,
    -- Whichever term sets detectable_pct.
    case
        when is_borrowed
            then 'too few commits of its own, so it borrows the noise of the same test''s means'
        when label = 'unknown' then 'too few commits to say how it varies'
        when limit_size <= min_size
            then format('quieter than the minimum size of {:g}%', min_change_pct)
        when last_level_points < analysis.shortest_level() then 'its latest level rests on too few commits'
        when limits.for_noise >= limits.for_stalls
            then format('its runs scatter by {:.1f}%', noise_pct)
        when limits.dip >= limits.first_stall then format(
            'a recent run was {:.0f}% below its level by chance', -analysis.pct(-limits.deepest_dip)
        )
        when
            limits.first_stall * least(points, analysis.recent_points())
            <= analysis.unseen_stall() + 1e-9
            then 'its history is too short to have shown its stalls'
        else format(
            'other tests on this runner stall by {:.0f}% or more',
            -analysis.pct(-limits.first_stall)
        )
    end as reason
from limited
