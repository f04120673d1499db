-- One row per incident: where it is, what it hit and how hard.
with ranked_tests as (
    select incident_id, list(test_id order by worst, test_id) as test_ids
    from (
        select incident_id, test_id, min(change_pct) as worst
        from members where is_counted group by all
    )
    group by incident_id
),

totals as (
    select
        incident_id,
        arg_min(verdict, analysis.severity(verdict)) as verdict,
        list_sort(list(distinct runner)) as runners,
        count(*) as drops,
        min(change_pct) as worst_change_pct,
        round(median(change_pct), 2) as typical_change_pct,
        median(latest_pct) as typical_latest_pct,
        count(distinct test_id) filter (latest_pct >= 0) as regained_tests,
        median(noise_pct) filter (not is_noise_assumed) as noise_pct,
        max(lasted) as lasted,
        min(confirm_runs) as confirm_runs,
        bool_or(is_confirmed) as is_confirmed,
        bool_and(is_held) as is_held,
        bool_and(is_of_mean) as is_of_mean,
        bool_or(is_order_guessed) as is_order_guessed
    from members
    where is_counted
    group by incident_id
),

others as (
    select
        incident_id,
        min(change_pct) as lowest_ever_pct,
        count(*) filter (is_recovered and not is_over) as recovered_drops,
        count(*) filter (is_over and not is_recovered) as lingering_drops
    from members
    group by incident_id
)

select
    totals.*,
    others.* exclude (incident_id),
    test_ids,
    len(test_ids)::integer as tests,
    anchor.* exclude (incident_id)
from totals
inner join others using (incident_id)
inner join ranked_tests using (incident_id)
inner join (
    select
        incident_id, project, runner_key, step_position, runner as anchor_runner, commit_sha,
        previous_sha, commit_order, previous_order, commit_title, measured_at, committed_at,
        is_suite_wide, is_muted, is_over as is_recovered
    from members
    where is_anchor
) as anchor using (incident_id)
