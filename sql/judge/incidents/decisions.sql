-- One row per incident that someone has acknowledged, with what they said of it.
select incident_id, note, owner, link, cause, coalesce(worst_change_pct, -100) as acknowledged_pct
from store.acks
qualify row_number() over (partition by incident_id order by decided_at desc) = 1
