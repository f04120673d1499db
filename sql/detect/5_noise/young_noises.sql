-- One row per track: its noise while its history is short. That comes from differences, between
-- commits and between pull requests and their baselines, and is shrunk towards the suite's.
with young as (
    select
        track, window_key, series_key, is_timed, scale, sensitivity,
        plain_scores, positions, era_positions
    from host_adjusted
    inner join (select track, series_key, scale from tracks) using (track)
    where len(positions) < analysis.young_points() + 2 * analysis.shortest_level()
),

pairs as (
    select
        track,
        sensitivity,
        analysis.score(value, scale) - analysis.score(baseline_value, scale) as difference,
        if(
            count(*) filter (is_timed) over run >= analysis.smallest_suite(),
            median(difference) filter (is_timed) over run,
            0
        ) as host
    from pr_rows
    inner join young using (window_key, series_key)
    where baseline_value is not null
    window run as (partition by window_key, run_key)
),

neighbours as (
    select
        track,
        era_positions,
        unnest(positions[2:]) as position,
        unnest(analysis.differences(plain_scores)) as difference
    from young
),

own as (
    select track, count(*) as samples, analysis.difference_noise(list(difference)) as noise
    from (
        select track, difference from neighbours where not list_contains(era_positions, position)
        union all
        select track, difference - sensitivity * host from pairs
    )
    group by track
),

weighed as (
    select
        track,
        coalesce(samples, 0) as young_samples,
        -- One difference alone may be the very change that is to be judged.
        if(young_samples > 1, young_samples, 0) as weight,
        coalesce(noise, 0) as own_noise,
        case
            when count(noise) over suite >= analysis.smallest_suite() then median(noise) over suite
            when young_samples >= analysis.measured_samples() then noise
            else analysis.assumed_noise()
        end as usual_noise
    from tracks
    left join own using (track)
    window suite as (partition by window_key, is_timed)
)

select
    track,
    young_samples,
    greatest(
        sqrt(
            (weight * own_noise ** 2 + analysis.measured_samples() * usual_noise ** 2)
            / (weight + analysis.measured_samples())
        ),
        analysis.least_noise()
    ) as young_noise
from weighed
