-- One row per lane and slot, with the slot at which its era began. No level is fitted across the
-- start of an era: an annotated commit, or an upheaval.
with starts as (
    select lane_key, position, true as is_annotated from analysis.restarts
    union all
    select lane_key, position, false from upheavals
),

slots as (
    select lane_key, position from analysis.slots semi join batch using (lane_key)
)

select
    slots.lane_key,
    slots.position,
    coalesce(max(starts.position), 1) as era,
    coalesce(arg_max(is_annotated, (starts.position, is_annotated)), false) as is_annotated
from slots
left join starts on slots.lane_key = starts.lane_key and starts.position <= slots.position
group by all
