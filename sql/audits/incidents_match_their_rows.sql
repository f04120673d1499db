-- An incident's sizes are those of the rows that it counts which, while it is open, are neither
-- recovered nor muted.
with counted as (
    select
        incident_id,
        count(distinct test_id) as tests,
        list_sort(list(distinct runner)) as runners,
        min(change_pct) as worst,
        max(change_pct) as mildest,
        list(commit_order) as commit_orders,
        bool_or(is_recovered or is_muted) as has_closed_rows
    from analysis.slowdowns
    where is_counted
    group by incident_id
)

select incident_id
from v1.incidents
left join counted using (incident_id)
where not coalesce(
    incidents.tests = counted.tests
    and incidents.tests = len(test_ids)
    and incidents.runners = counted.runners
    and worst_change_pct = worst
    and typical_change_pct between worst and mildest
    and typical_change_pct <= 0
    and commit_order in commit_orders
    and not (status = 'open' and has_closed_rows),
    false
)
