-- One row per track, with what its peers predict taken out of its scores as well.
select
    host_adjusted.* replace (
        [
            score - coalesce(slope * signal[positions[step] - skipped], 0) for score, step in scores
        ] as scores,
        is_timed as has_low_frequency
    ),
    coalesce(abs(slope) * greatest(list_max(signal), -list_min(signal)), 0) as peer_bound
from host_adjusted
left join peer_signals using (track)
