-- An incident's figures are those of the rows that it counts. Those rows are at the commit that it
-- names and, while it is open, neither recovered nor muted.
with counted as (
    select
        incident_id,
        count(distinct test_id) as tests,
        list_sort(list(distinct runner)) as runners,
        min(change_pct) as worst,
        max(change_pct) as mildest,
        min(regressions.commit_order) as first_order,
        max(coalesce(previous.commit_order, 0)) as previous_order,
        bool_or(is_recovered or is_muted) as has_closed_rows
    from v1.regressions
    left join (select project, commit_sha as previous_sha, commit_order from v1.commits) as previous
        using (project, previous_sha)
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
    and commit_order between previous_order + 1 and first_order
    and not (status = 'open' and has_closed_rows),
    false
)
