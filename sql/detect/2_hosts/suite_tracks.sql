-- One row per window that has a suite, with the speed of its median test as a track.
with listed as (
    select
        window_key,
        list(position order by position) as positions,
        list(speed order by position) as scores
    from suite_medians
    group by window_key
)

select
    (row_number() over (order by window_key))::integer as track,
    *,
    scores as plain_scores,
    false as can_wander,
    analysis.suite_streak_evidence() as streak_evidence,
    analysis.min_size(analysis.default_min_change_pct()) as min_size,
    analysis.default_confidence_sigma() as confidence_sigma
from listed
inner join eras using (window_key)
