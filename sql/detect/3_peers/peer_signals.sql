-- One row per track with peers: their weighted sum at every slot, and the track's slope on that.
with terms as (
    select peer_weights.track, weight, unnest(sigmas) as z, generate_subscripts(sigmas, 1) as place
    from peer_weights
    inner join residuals on peer = residuals.track
),

signals as (
    select track, list(signal order by place) as signal
    from (select track, place, sum(weight * z)::float as signal from terms group by track, place)
    group by track
)

select
    track,
    signal,
    noise * list_dot_product(signal, sigmas) / list_dot_product(signal, signal) as slope
from signals
inner join residuals using (track)
