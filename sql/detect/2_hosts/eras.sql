-- One row per window, with the commits that no level spans: annotated ones and upheavals.
with starts as (
    select window_key, position
    from analysis.restarts
    inner join window_slots using (lane_key, position)
    union
    select window_key, position from upheavals
)

select window_key, coalesce(list(position) filter (position is not null), []) as era_positions
from batch_windows
left join starts using (window_key)
group by window_key
