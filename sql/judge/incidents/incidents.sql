-- One row per incident, with its status, its cause and its rank.
-- kept
with fates as (
    select
        incident_id,
        count(*) = count(stopped_series.series_key) as is_stale,
        arg_max(recovered_sha, recovery.commit_order) as recovered_sha,
        arg_max(recovery.measured_at, recovery.commit_order) as recovered_at
    from members
    left join stopped_series using (series_key)
    left join analysis.slots as recovery
        on members.lane_key = recovery.lane_key and recovered_ref = recovery.commit_ref
    where is_standing
    group by incident_id
),

latest as (
    select project, max(measured_at) as latest_at, max(commit_order) as latest_order
    from analysis.slots
    where branch is null
    group by project
),

ranges as (
    select
        incident_id,
        if(bool_and(is_range_whole), count(*)::integer, null) as commits,
        nullif(count(*) filter (not is_cleared), 0) as suspects_left
    from suspects
    group by incident_id
),

weighed as (
    select
        incident_sizes.*,
        fates.* exclude (incident_id),
        case
            when is_recovered then 'recovered'
            when 100 + lowest_ever_pct >= (1 - analysis.reopening_loss()) * (100 + acknowledged_pct)
                then 'acknowledged'
            when is_muted then 'muted'
            else 'open'
        end as status,
        analysis.importance(
            (worst_change_pct + typical_change_pct) / 2,
            drops,
            verdict = 'suite_wide',
            is_confirmed,
            causes.cause,
            least(
                -- Without dates, a commit counts as a day.
                coalesce(date_diff('day', measured_at, latest_at), latest_order - commit_order),
                analysis.most_days_per_commit() * (latest_order - commit_order)
            )
        ) as importance,
        causes.cause,
        cause_reason,
        is_decided,
        is_proven as is_cause_proven,
        is_proven or is_decided and suspects_left is null as is_settled,
        commits,
        suspects_left,
        note,
        owner,
        link
    from incident_sizes
    inner join fates using (incident_id)
    inner join causes using (incident_id)
    inner join latest using (project)
    left join decisions using (incident_id)
    left join ranges using (incident_id)
)

select
    weighed.*,
    reason,
    coalesce(suspect_prs, []) as suspect_prs,
    greatest(suspects_left, len(suspect_prs), 0) <= analysis.most_named_suspects() as is_narrowed,
    coalesce(if(is_narrowed or is_reproduced, suspect_prs, null), []) as named_prs,
    row_number() over (
        order by
            status != 'open', is_stale, status = 'recovered', importance::float desc,
            project, commit_order, runners, test_ids
    )::integer as rank
from weighed
inner join incident_reasons using (incident_id)
left join suspect_prs using (incident_id)
