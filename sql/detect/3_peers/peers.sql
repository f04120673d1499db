-- One row per track and peer: how much of the peer's distance from its level, up to `bound`, the
-- test is expected to share.
-- kept
-- needs peer_signals
select
    own.window_key,
    own.series_key,
    other.series_key as peer_key,
    (slope * weight / spread)::float as share,
    (analysis.peer_clip_sigmas() * spread)::float as bound
from (select track, slope, unnest(peers, recursive := true) from peer_signals)
inner join tracks as own using (track)
inner join tracks as other on peer = other.track
