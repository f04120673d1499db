-- One row per incident, with its status, its cause and its rank.
-- kept
-- needs members
with fates as (
    select
        incident_id,
        min(change_pct) as lowest_ever_pct,
        bool_and(series_key in (select series_key from stopped_series)) filter (is_counted)
            as is_stale,
        arg_max(recovered_sha, recovery.commit_order) filter (is_counted) as recovered_sha,
        arg_max(recovery.measured_at, recovery.commit_order) filter (is_counted) as recovered_at,
        arg_max_null(recovery.committed_at, recovery.commit_order) filter (is_counted)
            as recovery_committed_at
    from members
    left join analysis.measured_commits as recovery
        on members.runner_key = recovery.runner_key and recovered_ref = recovery.commit_ref
    group by incident_id
),

latest as (
    select
        project,
        max(coalesce(committed_at, measured_at)) as latest_at,
        max(commit_order) as latest_order
    from analysis.measured_commits
    where branch is null
    group by project
),

weighed as (
    select
        fates.*, note, owner, link,
        shifts.* exclude (incident_id, moves, drops_shown_by, largest_change_pct),
        largest_change_pct as worst_change_pct,
        decided_at as acknowledged_at,
        100 + lowest_ever_pct < (1 - analysis.reopening_loss()) * (100 + acks.worst_change_pct)
            is true as is_worsened,
        case
            when is_recovered then 'recovered'
            when decided_at is not null and not is_worsened then 'acknowledged'
            when is_muted then 'muted'
            else 'open'
        end as status,
        len(moves) as drops,
        -- Without dates, a commit counts as a day.
        least(
            coalesce(
                date_diff('day', coalesce(committed_at, measured_at), latest_at),
                latest_order - commit_order
            ),
            analysis.most_days_per_commit() * (latest_order - commit_order)
        ) as age_days
    from shifts
    inner join fates using (incident_id)
    inner join latest using (project)
    left join store.acks using (incident_id)
)

select
    * exclude (drops, age_days, is_proven) replace (
        reason || if(is_worsened, ' It is much worse than when it was acknowledged.', '') as reason
    ),
    is_proven as is_cause_proven,
    row_number() over (
        order by
            status != 'open', is_stale, status = 'recovered',
            analysis.importance(
                (worst_change_pct + typical_change_pct) / 2, drops, verdict = 'suite_wide',
                is_confirmed, cause, age_days
            )::float desc,
            project, commit_order, runners, test_ids
    )::integer as rank
from weighed
inner join causes using (incident_id)
inner join ranges using (incident_id)
inner join incident_reasons using (incident_id)
