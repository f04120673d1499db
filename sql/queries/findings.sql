-- One row: how many incidents are open, the clearest of them, and how much history there is.
with open_incidents as (
    select
        *,
        analysis.gravity(verdict) as precedence
    from v1.incidents
    where status = 'open'
),

tally as (
    select precedence, count(*) || ' ' || verdict as counted
    from open_incidents
    group by precedence, verdict
),

clearest as (
    select commit_sha, tests, test_ids[1] as test_id, worst_change_pct
    from open_incidents
    order by precedence, worst_change_pct, incident_id
    limit 1
),

totals as (
    select
        (select count(*) from open_incidents) as incidents,
        (select string_agg(counted, ', ' order by precedence) from tally) as verdicts,
        (select coalesce(max(points), 0) from v1.trend_summary) as longest_history
)

select totals.*, clearest.*
from totals
left join clearest on true
