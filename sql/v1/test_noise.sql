-- One row per series with a trend line: how noisy it is, and in what way.
select
    project,
    runner,
    environment,
    test_id,
    metric,
    summaries.points,
    round(100 * noise, 2) as noise_pct,
    case
        when summaries.points < 8 then 'unknown'
        when is_two_speed then 'two-speed'
        when noise > 0.1 or far > greatest(4 * noise, 0.05) then 'spiky'
        else 'stable'
    end as label,
    -analysis.pct(
        -greatest(series.confidence_sigma * noise, chance_drop, min_size)
    ) as detectable_pct,
    round(sensitivity, 2) as host_sensitivity,
    false_alarms,
    is_muted,
    is_assumed as is_noise_assumed,
    case label
        when 'unknown' then 'too few commits to say how it varies'
        when 'two-speed' then 'it runs at one of two speeds, whatever the commit'
        when 'spiky' then 'now and then one run is far slower than the rest'
        else 'its runs scatter evenly around one level'
    end as reason
from analysis.summaries
inner join analysis.series using (series_key)
inner join analysis.noise using (series_key)
where branch is null
