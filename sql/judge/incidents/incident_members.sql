-- One row per drop that belongs to an incident. One drop is the anchor, whose commits the incident
-- names. Its figures count the drops that still stand there, or else the muted or recovered ones.
-- kept
with drops as (
    select
        *,
        avg(is_recovered::integer) over incident
        >= if(is_suite_wide, analysis.suite_recovered_share(), 1) as is_over,
        (is_recovered != is_over, is_muted) as closure
    from incident_ids
    inner join findings using (series_key, position)
    window incident as (partition by incident_id)
),

anchored as (
    select
        *,
        closure = first(closure) over best_first as is_standing,
        row_number() over best_first = 1 as is_anchor,
        commit_order >= first(commit_order) over best_first
        and previous_order < first(commit_order) over best_first as is_at_anchor
    from drops
    window best_first as (
        partition by incident_id order by closure, spot_rank, previous_order desc, test_id, metric
    )
)

select
    series_key,
    position,
    incident_id,
    is_anchor,
    is_over,
    is_standing,
    is_standing and is_at_anchor as is_counted
from anchored
