-- One row per incident: where it is, what it hit and how hard.
with ranked_tests as (
    select
        incident_id,
        list(test_id order by worst, test_id) as test_ids,
        list(worst order by worst)[2] as second_worst_pct
    from (
        select incident_id, test_id, min(change_pct) as worst
        from members
        where is_counted
        group by all
    )
    group by incident_id
),

totals as (
    select
        incident_id,
        arg_min(verdict, analysis.gravity(verdict)) filter (is_standing) as verdict,
        list_sort(list(distinct runner) filter (is_counted)) as runners,
        count(*) filter (is_counted) as drops,
        min(change_pct) filter (is_counted) as worst_change_pct,
        round(median(change_pct) filter (is_counted), 2) as typical_change_pct,
        median(latest_pct) filter (is_counted) as typical_latest_pct,
        min(change_pct) as lowest_ever_pct,
        median(noise_pct) filter (is_counted and not is_noise_assumed) as noise_pct,
        max(lasted) filter (is_standing) as lasted,
        min(confirm_runs) filter (is_standing) as confirm_runs,
        bool_or(is_confirmed) filter (is_standing) as is_confirmed,
        bool_or(is_order_guessed) filter (is_counted) as is_order_guessed,
        list(distinct test_id) filter (is_recovered and not is_over) as recovered_ids,
        count(*) filter (is_over and not is_recovered) as lingering_drops,
        count(*) filter (is_standing and not is_counted) as nearby_drops
    from members
    group by incident_id
)

select
    totals.* exclude (recovered_ids),
    len(recovered_ids) - len(list_intersect(recovered_ids, test_ids)) as recovered_tests,
    test_ids,
    second_worst_pct,
    len(test_ids)::integer as tests,
    project,
    runner as anchor_runner,
    commit_sha,
    previous_sha,
    commit_order,
    previous_order,
    commit_title,
    measured_at,
    is_suite_wide,
    is_muted,
    is_over as is_recovered
from totals
inner join ranked_tests using (incident_id)
inner join (select * exclude (verdict) from members where is_anchor) using (incident_id)
