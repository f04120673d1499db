-- One row per lane with enough tests: the share of its noise that neighbouring commits have in
-- common. Real runners wander, and more points do not average that part away.
with correlations as (
    select series_key, sum(cross_products) / sum(squares) as correlation
    from blocks
    group by series_key
    having sum(squares) > 0
)

-- Less what chance, and steps too small to find, would leave in any case.
select
    lane_key,
    analysis.clamp(median(correlation) - 0.04 - 1 / sqrt(sum(points)), 0, 0.2) as wander_share
from correlations
inner join subjects using (series_key)
group by lane_key
having count(*) >= analysis.smallest_suite()
