-- One row per drop that belongs to an incident. A drop on an incident's record stays with it. A new
-- one joins the incident of its cluster, unless that is acknowledged: a decision covers the series
-- that it was made on, or else a whole suite. Incidents whose drops come to form one cluster are
-- merged.
--
-- One drop is the anchor, whose commits the incident names. Its sizes count the drops that still
-- stand, or else the muted or recovered ones.
-- kept
-- needs spots
with claimed as (
    select
        findings.rowid as finding, findings.project, cluster, spot_rank, claimed_by, test_id,
        metric, commit_order, previous_order, is_suite_wide, is_recovered, is_muted,
        decided_at is not null as is_acknowledged,
        if(is_acknowledged and not (is_suite_wide and was_suite_wide), null, claimed_by) as offer,
        arg_min(offer, (not was_confirmed, offer)) over cluster as owner,
        min(commit_order) over cluster as cluster_order
    from findings
    inner join spots using (runner_key, step_position, is_suite_wide)
    left join store.incidents on claimed_by = incident_id
    left join store.acks using (incident_id)
    where verdict != 'noisy'
    window cluster as (partition by cluster)
),

assigned as (
    select
        *,
        case
            when claimed_by is null then owner
            when is_acknowledged or owner in (select incident_id from store.acks) then claimed_by
            when min(owner) over record = max(owner) over record then owner
            else claimed_by
        end as old_id
    from claimed
    window record as (partition by claimed_by)
),

numbered as (
    select
        *,
        coalesce(
            old_id,
            (select coalesce(max(incident_id), 0) from store.incidents)
                + dense_rank() over (order by old_id is not null, project, cluster_order, cluster)
        )::integer as incident_id
    from assigned
),

-- A few noisy tests that never quite come back do not keep a suite-wide incident open.
closed as (
    select
        *,
        avg(is_recovered::integer) over incident
            >= if(bool_and(is_suite_wide) over incident, 0.8, 1) as is_over,
        (is_recovered != is_over, is_muted) as closure
    from numbered
    window incident as (partition by incident_id)
),

counted as (
    select
        finding,
        incident_id,
        is_over,
        closure = first(closure) over best_first as is_counted,
        row_number() over best_first = 1 as is_anchor
    from closed
    window best_first as (
        partition by incident_id
        order by
            closure, spot_rank, commit_order - previous_order, previous_order desc, test_id, metric
    )
)

select findings.*, counted.* exclude (finding)
from counted
inner join findings on finding = findings.rowid
