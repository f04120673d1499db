-- Each series cut at every slot where any test of its lane has a proposed step, so that it can be
-- tested there. Points are clipped to two sigmas around their level, which disarms stalls.
with cuts as (
    select distinct lane_key, first_position as cut from proposals
),

slot_cuts as (
    select eras.lane_key, position, cut
    from eras
    asof inner join cuts on eras.lane_key = cuts.lane_key and position >= cut
)

select
    adjusted.series_key,
    adjusted.lane_key,
    cut,
    proposals.first_step as stretch,
    min(step) as first_step,
    count(*) as points,
    sum(1 / (noise * noise)) as weight,
    sum(analysis.clamp(score, level - 2 * noise, level + 2 * noise) / (noise * noise)) as total
from adjusted
inner join slot_cuts using (lane_key, position)
inner join proposals
    on adjusted.series_key = proposals.series_key and step >= proposals.first_step and step < next_step
group by all
