-- One row per timed track that is long enough to have peers, with its distance from its own levels
-- in sigmas at every slot of the window, and 0 where it was not measured.
with lenient as materialized (
    select
        * replace (analysis.first_fit_share() * confidence_sigma as confidence_sigma),
        false as can_wander
    from host_adjusted
    where is_timed and len(scores) >= analysis.young_points()
),

fitted as (
    select track, analysis.level_at_each_step(level, first_step, next_step) as levels
    from analysis.fit_steps('lenient')
    group by track
),

distances as materialized (
    select
        track, window_key, positions, [score - levels[step] for score, step in scores] as distances
    from lenient
    inner join fitted using (track)
),

standardised as materialized (
    select
        track, window_key, positions, noise,
        [
            analysis.clamp(each / noise, -analysis.peer_clip_sigmas(), analysis.peer_clip_sigmas())
            for each in distances
        ] as sigmas
    from (select *, analysis.list_noise(distances, 0) as noise from distances)
)

select
    track,
    window_key,
    noise,
    len(positions) as points,
    case
        when len(positions) = slots then sigmas
        else [
            coalesce(sigmas[list_position(positions, skipped + place)], 0)
            for place in range(1, slots + 1)
        ]
    end::float[] as sigmas
from standardised
inner join batch_windows using (window_key)
