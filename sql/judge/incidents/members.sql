-- One row per drop that belongs to an incident. A drop on an incident's record stays with it. A new
-- one joins the incident of its group, unless that is acknowledged: a decision covers the series
-- that it was made on, or else a whole suite. Incidents whose drops come to form one group are
-- merged.
--
-- One drop is the anchor, whose commits the incident names. Its figures count the drops that still
-- stand, or else the muted or recovered ones.
-- kept
with decided as (
    select
        list(incident_id) as acknowledged_ids,
        (select coalesce(max(incident_id), 0) from store.incidents) as last_id
    from store.acks
),

claimed as (
    select
        clusters.*,
        decided.*,
        claimed_by in acknowledged_ids is true as is_acknowledged,
        arg_min(claimed_by, (not was_confirmed, claimed_by))
        filter (not is_acknowledged or is_suite_wide and was_suite_wide)
        over (partition by clusters.project, root) as owner
    from clusters
    cross join decided
    left join store.incidents on claimed_by = incident_id
),

assigned as (
    select
        *,
        case
            when claimed_by is null then owner
            when is_acknowledged or owner in acknowledged_ids then claimed_by
            when min(owner) over record = max(owner) over record then owner
            else claimed_by
        end as old_id,
        min(commit_order) over (partition by project, root) as group_order
    from claimed
    window record as (partition by claimed_by)
),

numbered as (
    select
        * exclude (acknowledged_ids, last_id, is_acknowledged, owner, old_id, group_order, root),
        coalesce(
            old_id,
            last_id + dense_rank() over (
                partition by old_id is null order by project, group_order, root
            )
        )::integer as incident_id
    from assigned
),

closed as (
    select
        *,
        -- A few noisy tests that never quite come back do not keep a suite-wide incident open.
        avg(is_recovered::integer) over incident >= if(
            bool_and(is_suite_wide) over incident, 0.8, 1
        )
            as is_over,
        (is_recovered != is_over, is_muted) as closure
    from numbered
    window incident as (partition by incident_id)
)

select
    * exclude (closure, spot_rank),
    closure = first(closure) over best_first as is_counted,
    row_number() over best_first = 1 as is_anchor
from closed
window best_first as (
    partition by incident_id
    order by closure, spot_rank, commit_order - previous_order, previous_order desc, test_id, metric
)
