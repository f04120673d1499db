-- One row: how many incidents are open, the gravest of them, and how much history there is.
with open_incidents as (
    select
        *,
        list_position(['persistent', 'suite_wide', 'unconfirmed'], verdict) as gravity
    from v1.incidents
    where status = 'open'
),

tally as (
    select gravity, count(*) || ' ' || verdict as counted
    from open_incidents
    group by gravity, verdict
),

gravest as (
    select commit_sha, tests, test_ids[1] as test_id, worst_change_pct
    from open_incidents
    order by gravity, worst_change_pct, incident_id
    limit 1
),

totals as (
    select
        (select count(*) from open_incidents) as incidents,
        (select string_agg(counted, ', ' order by gravity) from tally) as verdicts,
        (select coalesce(max(points), 0) from v1.trend_summary) as longest_history
)

select totals.*, gravest.*
from totals
left join gravest on true
