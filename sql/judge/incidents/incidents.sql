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
    left join analysis.measured_commits as recovery
        on members.runner_key = recovery.runner_key and recovered_ref = recovery.commit_ref
    where is_counted
    group by incident_id
),

latest as (
    select
        project, max(coalesce(committed_at, measured_at)) as latest_at,
        max(commit_order) as latest_order
    from analysis.measured_commits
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

-- Pull requests whose own runs showed the drop or, failing any, those merged in the range. Without
-- git, a merge that nothing measured is known by its time alone.
pulls as (
    select incident_id, pr, reproduced, min(rank) as rank
    from (
        select incident_id, pr, count(*) as reproduced
        from members
        inner join culprits using (series_key, position)
        where is_counted
        group by all
    )
    full join (
        select incident_id, pr from suspects where pr is not null
        union
        select incident_id, pr
        from incident_sizes
        anti join (from suspects where is_range_whole) using (incident_id)
        inner join analysis.merges using (project)
        where
            merges.commit_order between previous_order + 1 and incident_sizes.commit_order
            and not is_order_guessed
    ) using (incident_id, pr)
    inner join causes using (incident_id)
    left join suspects using (incident_id, pr)
    group by incident_id, pr, reproduced
    having not bool_and(
        coalesce(is_unlikely, is_decided and cause in ('environment', 'dependency'))
    )
    qualify reproduced is not null or count(reproduced) over (partition by incident_id) = 0
),

suspect_prs as (
    select
        incident_id,
        list(pr order by reproduced desc, rank, pr) as suspect_prs,
        count(reproduced) > 0 as is_reproduced
    from pulls
    group by incident_id
),

weighed as (
    select
        incident_sizes.*,
        fates.* exclude (incident_id),
        acks.decided_at as acknowledged_at,
        100 + lowest_ever_pct < (1 - analysis.reopening_loss()) * (100 + acks.worst_change_pct)
            is true as is_worsened,
        case
            when is_recovered then 'recovered'
            when acknowledged_at is not null and not is_worsened then 'acknowledged'
            when is_muted then 'muted'
            else 'open'
        end as status,
        analysis.importance(
            (incident_sizes.worst_change_pct + typical_change_pct) / 2,
            drops,
            verdict = 'suite_wide',
            is_confirmed,
            causes.cause,
            least(
                -- Without dates, a commit counts as a day.
                coalesce(
                    date_diff('day', coalesce(committed_at, measured_at), latest_at),
                    latest_order - commit_order
                ),
                analysis.most_days_per_commit() * (latest_order - commit_order)
            )
        ) as importance,
        causes.cause,
        cause_reason,
        is_decided,
        is_proven as is_cause_proven,
        culprit_sha,
        commits,
        suspects_left,
        note,
        owner,
        link
    from incident_sizes
    inner join fates using (incident_id)
    inner join causes using (incident_id)
    inner join latest using (project)
    left join store.acks using (incident_id)
    left join ranges using (incident_id)
)

select
    weighed.*,
    concat_ws('; ', reason, if(is_worsened, 'much worse than when it was acknowledged', null))
        as reason,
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
