-- One row per slot, with the slot at which its era began. No level is fitted across the start of an
-- era: a lane's first commit, an annotated one, or an upheaval.
with marked as (
    select
        batch_slots.*,
        restarts.position is not null as is_annotated,
        batch_slots.position = 1 or is_annotated or upheavals.slot is not null as starts_era
    from batch_slots
    left join (select distinct lane_key, position from analysis.restarts) as restarts
        using (lane_key, position)
    left join upheavals using (slot)
)

select
    slot,
    lane_key,
    position,
    is_annotated,
    max(slot) filter (starts_era) over (order by slot) as era
from marked
