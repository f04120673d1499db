-- One row per track and peer: another test that rises and falls with it. Hosts differ in more than
-- speed, so the memory-bound tests, say, move together even with the median test taken out.
with grouped as materialized (
    select
        *,
        sqrt(list_dot_product(sigmas, sigmas)) as norm,
        -- Tracks are numbered by name, so a function's parametrizations stay together.
        (row_number() over (suite order by track) - 1)
        * ceil(count(*) over suite / analysis.peer_candidates())::integer
        // count(*) over suite as neighbourhood
    from residuals
    window suite as (partition by window_key)
),

correlations as (
    select
        own.track,
        other.track as peer,
        other.norm,
        least(own.points, other.points) as points,
        list_dot_product(own.sigmas, other.sigmas) / own.norm / other.norm as correlation
    from grouped as own
    inner join grouped as other using (window_key, neighbourhood)
    where own.track != other.track and own.norm > 0 and other.norm > 0
)

select track, peer, sign(correlation) * abs(correlation) ** analysis.peer_power() / norm as weight
from correlations
where abs(correlation) * sqrt(points) > analysis.peer_sigmas()
qualify
    row_number() over (partition by track order by abs(correlation) desc, peer)
    <= analysis.most_peers()
