-- One row per drop that belongs to an incident, with the incident's id. A group keeps the id under
-- which its drops were recorded before, even if they have since moved by a few commits.
-- kept
with drops as (
    select * from clusters inner join findings using (project, series_key, position)
),

recorded as (
    select incident_id, ledger.lane_key, test_id, metric, here.position, before.position as previous_position
    from store.incident_ledger as ledger
    inner join analysis.slots as here
        on ledger.lane_key = here.lane_key and left(ledger.commit_ref, 7) = left(here.commit_ref, 7)
        and starts_with(here.commit_ref, ledger.commit_ref)
    left join analysis.slots as before
        on ledger.lane_key = before.lane_key and left(ledger.previous_ref, 7) = left(before.commit_ref, 7)
        and starts_with(before.commit_ref, ledger.previous_ref)
),

-- A record speaks for the nearest drop of its series only, so a further drop gets a new id.
votes as (
    select incident_id, project, root, 1.0 as vote
    from recorded
    inner join drops using (lane_key, test_id, metric)
    where drops.position between least(recorded.previous_position + 1, recorded.position) - 4 and recorded.position + 4
    qualify row_number() over (
        partition by incident_id, series_key order by abs(drops.position - recorded.position), drops.position
    ) = 1
    union all
    select incident_id, project, root, 0.001
    from (select distinct incident_id, lane_key, position from recorded)
    inner join (select distinct project, root, lane_key, position from drops) using (lane_key, position)
),

heirs as (
    select incident_id, project, root
    from votes
    group by incident_id, project, root
    qualify row_number() over (partition by incident_id order by sum(vote) desc, root) = 1
),

groups as (
    select project, root, min(commit_order) as commit_order, min(incident_id) as old_id
    from drops
    left join heirs using (project, root)
    group by project, root
),

numbered as (
    select
        project,
        root,
        coalesce(
            old_id,
            (select coalesce(max(incident_id), 0) from store.incident_ledger)
            + row_number() over (partition by old_id is null order by project, commit_order, root)
        )::integer as incident_id
    from groups
)

select series_key, position, incident_id, is_anchor
from clusters
inner join numbered using (project, root)
