-- One row per recorded drop that is found again: in the same series, at the same commits or as near
-- as its step may be misplaced. A record speaks for one drop only, so a further drop gets a new id.
-- If two records find one drop, it is the `winner`'s.
-- needs recorded_drops
with near as (
    select
        incident_id, entry, series_key, position, is_withdrawn,
        incident_id in (select incident_id from store.acks) as is_acknowledged,
        recovered_position is not null as is_recovered,
        greatest(recorded.earliest - outcomes.latest, outcomes.earliest - recorded.latest, 0)
            as distance
    from recorded_drops as recorded
    inner join outcomes using (series_key)
    where
        size < 0 and not ends_brief_rise and recorded.latest is not null
        and distance <= case
            when is_withdrawn then 0
            when was_confirmed then greatest(analysis.step_reach(size, spread), 1)
            else analysis.step_reach(size, spread) // 2
        end
    qualify row_number() over (partition by entry order by distance, position) = 1
)

select
    incident_id, entry, series_key, position, is_recovered,
    first(incident_id) over rivals as winner
from near
window rivals as (
    partition by series_key, position
    order by is_withdrawn, distance, not is_acknowledged, incident_id
)
