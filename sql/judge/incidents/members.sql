-- One row per drop that belongs to an incident, with all that is known of it.
select * from incident_members inner join findings using (series_key, position)
