-- One row per timed track that may have peers, with its distance from its own levels in spreads at
-- every commit of the window, and 0 where it was not measured. This first fit makes no allowance
-- for low-frequency noise, because siblings whose shared step it missed would explain each other
-- away.
-- needs host_adjusted where is_timed and len(scores) >= analysis.dozen()
with sociable as materialized (
    from host_adjusted
    where is_timed and len(scores) >= analysis.dozen()
    qualify count(*) over (partition by suite_key) > 1
),

first_periods as (from analysis.measure_spreads('sociable')),

fitted as (
    select track, analysis.level_at_each_step(level, first_step, next_step) as levels
    from analysis.fit_levels('sociable', 'first_periods')
    group by track
),

distances as materialized (
    select
        track, suite_key, positions, skipped, commits,
        [score - levels[step] for score, step in scores] as distances
    from sociable
    inner join fitted using (track)
),

standardised as materialized (
    select
        *,
        [
            analysis.clamp(each / spread, -analysis.peer_clip_sigmas(), analysis.peer_clip_sigmas())
            for each in distances
        ] as sigmas
    from (select *, analysis.robust_sd(distances) as spread from distances)
)

select
    track,
    suite_key,
    spread,
    len(positions) as points,
    case
        when len(positions) = commits then sigmas
        else [
            coalesce(sigmas[list_position(positions, skipped + place)], 0)
            for place in range(1, commits + 1)
        ]
    end::float[] as sigmas
from standardised
