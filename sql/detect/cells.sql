-- Each series cut at every slot where any test of its lane has a proposed step, so that it can be
-- tested there. Points are clipped to two sigmas around their new levels.
with cuts as materialized (
    select
        slot,
        max(slot) filter (slot in (select first_slot from proposals)) over (order by slot) as cut
    from batch_slots
)

select
    series_key,
    cut,
    any_value(proposals.first_step) as stretch,
    min(step) as first_step,
    count(*) as points,
    sum(1 / (noise * noise)) as weight,
    sum(analysis.clamp(score, level - 2 * noise, level + 2 * noise) / (noise * noise)) as total
from adjusted
inner join cuts using (slot)
inner join proposals using (series_key)
where step >= proposals.first_step and step < next_step
group by series_key, cut
