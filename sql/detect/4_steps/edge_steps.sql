-- One row per step too near an end of its track to be fitted. Each of the one to three points
-- beyond it is further from the level next to them than a single run strays by chance.
with ending as (
    select peer_adjusted.*
    from peer_adjusted
    inner join batch_windows using (window_key)
    qualify is_latest or bool_or(positions[1] >= core_first) over (partition by window_key)
),

residual_tracks as materialized (
    from analysis.measure_residuals('ending', 'fitted_levels', 'young_noises')
),

-- Those points are left out of the noise, or they would excuse themselves.
limits as materialized (
    select track, arg_max(plain, age) as first_limits, arg_min(plain, age) as last_limits
    from analysis.measure_spreads('residual_tracks', analysis.shortest_level() - 1)
    group by track
),

run_noises as (
    select
        window_key,
        positions[-age] as position,
        analysis.median_sd(plain_residuals[-age]) as run_noise
    from residual_tracks
    semi join (from tracks where is_voter) using (track)
    cross join range(1, analysis.shortest_level()) as ages (age)
    group by all
    having count(*) >= analysis.smallest_suite()
),

-- What led up to an upheaval is as recent as the upheaval is.
last_levels as (
    select track, first_step, next_step
    from fitted_levels
    inner join (select track, window_key, positions from tracks) using (track)
    inner join batch_windows using (window_key)
    left join upheavals using (window_key)
    where is_latest and positions[first_step] < coalesce(upheavals.position, analysis.beyond())
    qualify row_number() over (partition by track order by first_step desc) = 1
),

tails as (
    select
        track, window_key, is_timed, min_size, confidence_sigma, length, last_limits as limits,
        len(positions) as points,
        (next_step - length)::integer as step,
        positions[step] as position,
        plain_scores[step:next_step - 1] as edge,
        list_median(plain_scores[greatest(first_step, step - analysis.reach()):step - 1]) as level
    from peer_adjusted
    inner join last_levels using (track)
    inner join limits using (track)
    inner join range(1, analysis.shortest_level()) as lengths (length)
        on length < next_step - first_step
),

recent as (
    select
        track, window_key, step, position, length, limits.noise, list_median(edge) - level as size
    from tails
    left join run_noises using (window_key, position)
    where
        -- Two points cannot say which of them is the odd one, and one fast run is no news.
        points > 2
        and greatest(level - list_max(edge), if(length > 1, list_min(edge) - level, 0))
        >= analysis.limit_size(
            limits, min_size, 1, if(is_timed, confidence_sigma * coalesce(run_noise, 0), 0)
        )
),

-- Pull requests made on those commits inherit a real change. If they lack it, a baseline stalled.
refuted as (
    select track, step
    from recent
    inner join (select track, series_key, scale from tracks) using (track)
    inner join pr_rows using (window_key, series_key)
    where pr_rows.position >= recent.position
    group by track, step, size
    having
        median(analysis.score(value, scale) - analysis.score(baseline_value, scale)) / size < -0.5
),

heads as (
    select
        track, min_size, length, first_limits as limits,
        (length + 1)::integer as step,
        plain_scores[:length] as edge,
        plain_scores[step:least(next_step - 1, length + analysis.reach())] as rest,
        list_median(rest) as level
    from peer_adjusted
    inner join (from fitted_levels where first_step = 1) using (track)
    inner join limits using (track)
    inner join range(1, analysis.shortest_level()) as lengths (length)
        on length + analysis.shortest_level() <= next_step
),

early as (
    select track, step, level - list_median(edge) as size, limits.noise, length
    from heads
    where
        greatest(level - list_max(edge), list_min(edge) - level) >= analysis.first_points_margin()
        * greatest(
            analysis.limit_size(limits, min_size, 1, 0),
            -- A test that is sometimes that fast has not changed.
            list_max(rest[analysis.shortest_level():]) - level
        )
)

select
    track, step as first_step, max(abs(size) / noise * sqrt(length)) as sigma, max(noise) as noise
from (
    (
        from recent anti join refuted using (track, step)
        qualify length = max(length) over (partition by track)
    )
    union all by name
    (from early qualify length = max(length) over (partition by track))
)
group by track, step
