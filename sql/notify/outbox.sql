-- One row per event in the threads that a target follows, or should now start to, with what a
-- message needs. A thread is taken up only while its news is recent and still true.
with ages as (
    select
        incident_id,
        min(last_position - position + 1 - confirm_runs) as age,
        bool_and(is_muted) as is_muted
    from analysis.members
    inner join analysis.summaries using (series_key)
    where is_counted
    group by incident_id
),

-- No other commit in the range may be in question, whether it has a pull request or not.
culprits as (
    select incident_id, any_value(suspect_prs[1]) as culprit_pr
    from v1.incidents
    inner join v1.suspects using (incident_id)
    where cause = 'code' and len(suspect_prs) = 1 and not is_cleared
    group by incident_id
    having bool_and(pr is not distinct from suspect_prs[1])
),

stops as (
    select event_id, min(overdue_commits) as age
    from store.events
    inner join analysis.silences using (project, environment, stopped_after)
    where runner = runners[1] and (test_id in test_ids or test_id is null and test_ids = [])
    group by event_id
),

-- A withdrawn incident has no status, so its tests speak for it.
muted_records as (
    select incident_id, bool_and(is_muted) as is_muted
    from store.incident_ledger
    inner join analysis.series using (runner_key, test_id, metric)
    group by incident_id
),

described as (
    select
        events.*,
        step,
        queued_at,
        delivered_at,
        deliveries.number,
        text_digest,
        culprit_pr,
        incidents.typical_change_pct,
        incidents.commits,
        status,
        incidents.named_prs,
        incidents.commit_title,
        incidents.measured_at,
        incidents.cause_reason,
        incidents.is_suite_wide,
        incidents.is_order_guessed,
        withdrawn_reason,
        analysis.short_sha(culprit_sha) as culprit_ref,
        analysis.short_sha(events.previous_sha) as previous_ref,
        analysis.short_sha(events.commit_sha) as commit_ref,
        analysis.short_sha(incidents.recovered_sha) as recovered_ref,
        [analysis.short_id(id) for id in events.test_ids[:$most_tests]] as test_names,
        coalesce(ages.age, stops.age) as age,
        last(kind) over whole_thread in ('recovered', 'withdrawn') as is_over,
        coalesce(is_stale, false) as is_stale,
        case
            when status in ('open', 'acknowledged', 'muted') then status != 'open'
            else
                events.incident_id in (select incident_id from store.acks) is true
                or coalesce(ages.is_muted, muted_records.is_muted, false)
        end as is_silenced
    from v1.events
    inner join (select event_id, step from store.events) using (event_id)
    left join (from store.deliveries where target = $target) as deliveries using (event_id)
    left join analysis.incidents using (incident_id)
    left join (select incident_id, withdrawn_reason from store.incidents) using (incident_id)
    left join ages using (incident_id)
    left join culprits using (incident_id)
    left join muted_records using (incident_id)
    left join stops using (event_id)
    where events.project ilike analysis.glob_as_like($project) escape '\'
    window whole_thread as (
        partition by opening_event_id order by step
        rows between unbounded preceding and unbounded following
    )
)

select *
from described
window thread as (partition by opening_event_id)
qualify
    bool_or(
        queued_at is not null
        or kind = 'worsened' and status = 'open' and $kind != 'pr-comment'
        or step = 1
        and not (is_over or is_stale or is_silenced)
        and age <= $max_age_commits
        and coalesce(-worst_change_pct >= $min_change_pct, true)
        and (incident_id is not null or $kind in ('webhook', 'slack'))
        and (culprit_pr is not null or $kind != 'pr-comment')
    ) over thread
    and not (is_over and bool_and(delivered_at is not null) over thread)
order by noticed_at, step, worst_change_pct, event_id
