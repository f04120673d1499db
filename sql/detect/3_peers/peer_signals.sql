-- One row per track with peers: other tests that rise and fall with it. Hosts differ in more than
-- speed, so the memory-bound tests, say, move together even with the median test taken out.
-- `signal` is their weighted sum at every commit, and `slope` the track's slope on that.
-- needs residuals
with grouped as materialized (
    select
        *,
        sqrt(list_dot_product(sigmas, sigmas)) as norm,
        -- Tracks are numbered by name, so a function's parametrizations stay together.
        (row_number() over (suite order by track) - 1)
        * ceil(count(*) over suite / analysis.peer_candidates())::integer
        // count(*) over suite as neighbourhood
    from residuals
    window suite as (partition by suite_key)
),

correlations as (
    select
        own.track,
        other.track as peer,
        other.norm,
        least(own.points, other.points) as points,
        list_dot_product(own.sigmas, other.sigmas) / own.norm / other.norm as correlation
    from grouped as own
    inner join grouped as other using (suite_key, neighbourhood)
    where own.track != other.track and own.norm > 0 and other.norm > 0
),

weights as materialized (
    select
        track, peer,
        (sign(correlation) * abs(correlation) ** analysis.peer_power() / norm) as weight
    from correlations
    where abs(correlation) * sqrt(points) > analysis.outlier_sigmas()
    qualify
        row_number() over (partition by track order by abs(correlation) desc, peer)
        <= analysis.most_peers()
),

terms as (
    select weights.track, weight, unnest(sigmas) as z, generate_subscripts(sigmas, 1) as place
    from weights
    inner join residuals on peer = residuals.track
),

signals as (
    select track, list(signal order by place) as signal
    from (select track, place, sum(weight * z)::float as signal from terms group by track, place)
    group by track
),

listed as (
    select weights.track, list({peer: peer, weight: weight, spread: spread}) as peers
    from weights
    inner join residuals on peer = residuals.track
    group by weights.track
)

select
    signals.*,
    peers,
    spread * list_dot_product(signal, sigmas) / list_dot_product(signal, signal) as slope
from signals
inner join listed using (track)
inner join residuals using (track)
