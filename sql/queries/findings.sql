-- One row: how many incidents need action, the first of them, and how much history there is.
with open_incidents as (
    select * from v1.incidents where status = 'open' and not is_stale
),

tally as (
    select verdict, count(*) || ' ' || verdict as counted from open_incidents group by verdict
),

first_ranked as (
    select project, commit_sha, tests, test_ids[1] as test_id, worst_change_pct
    from open_incidents
    order by rank
    limit 1
),

totals as (
    select
        (select count(*) from open_incidents) as incidents,
        (select count(*) from v1.incidents where status = 'open' and is_stale) as stale_incidents,
        (
            select string_agg(counted, ', ' order by analysis.severity(verdict)) from tally
        ) as verdicts,
        (select count(distinct project) from v1.commits) as projects,
        (select coalesce(max(points), 0) from analysis.standings where branch is null)
            as longest_history
)

select totals.*, first_ranked.*
from totals
left join first_ranked on true
