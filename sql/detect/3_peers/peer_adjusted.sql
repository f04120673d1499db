-- One row per track, with what its peers predict taken out of `scores`, but not of `plain_scores`.
select
    host_adjusted.* replace (
        [
            score - coalesce(slope * signal[positions[step] - skipped], 0)
            for score, step in scores
        ] as scores
    ),
    is_timed as can_wander
from host_adjusted
inner join batch_windows using (window_key)
left join peer_signals using (track)
