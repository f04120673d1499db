-- Ranks run from 1 without a gap, and what needs action comes before what is stale or closed.
select incident_id, rank
from v1.incidents
qualify rank != row_number() over (order by status != 'open', is_stale, rank)
