-- One row per step of a track, and where it lies. Where the point on either side could belong to
-- the other level, it may lie anywhere from `earliest` to `latest`. It goes to the commit among
-- those, or a suite-wide one within its reach, at which most tests moved its way.
-- needs fitted where size is not null
with sized as materialized (
    select
        track, own.window_key, own.suite_key, own.runner_key, own.series_key,
        first_step, level, size, sigma, spread,
        own.positions[first_step] as fitted_position,
        own.positions[previous_step] as previous_start,
        own.positions[next_step - 1] as last_position,
        level - size / 2 as halfway,
        -- Each point is past halfway: once adjusted, with a spread to spare, and also as measured.
        sign(size) * (halfway - adjusted.scores[first_step - 1]) > spread
        and sign(size) * (halfway - own.scores[first_step - 1]) > 0 as is_start_sure,
        sign(size) * (adjusted.scores[first_step] - halfway) > spread
        and sign(size) * (own.scores[first_step] - halfway) > 0 as is_end_sure,
        own.positions[first_step - if(is_start_sure or first_step - previous_step < 2, 1, 2)] + 1
            as earliest,
        own.positions[first_step + if(is_end_sure or next_step - first_step < 2, 0, 1)] as latest
    from like_scores as own
    inner join adjusted using (track)
    inner join fitted using (track)
    where size is not null
),

crowds as (
    select track, first_step, position, is_suite_wide
    from sized
    inner join suite_steps using (suite_key)
    where
        position between previous_start + 1 and last_position
        and (
            position between earliest and latest
            or is_suite_wide
            and abs(position - fitted_position) <= analysis.step_reach(size, spread)
        )
    qualify row_number() over (
        partition by track, first_step
        order by
            if(size > 0, all_risen, all_fallen) desc, abs(position - fitted_position), position
    ) = 1
)

select
    track, window_key, runner_key, series_key, level, size, sigma, spread, position, is_suite_wide,
    least(earliest, position) as earliest,
    if(position = fitted_position, latest, position) as latest,
    drifts.track is not null as is_gradual
from sized
inner join crowds using (track, first_step)
left join drifts using (track, first_step)
