-- One row per window that is being analysed. Lists over its slots start after `skipped` positions.
with sizes as (
    select lane_key, max(position) as lane_slots from analysis.slots group by lane_key
)

select
    windows.* exclude (results, fingerprint),
    greatest(first_position, 1) - 1 as skipped,
    least(last_position, coalesce(lane_slots, 0)) - skipped as slots
from analysis.windows
semi join batch using (window_key)
left join sizes using (lane_key)
