-- One row per drop that deserves an incident, with the incident's id. A group keeps the id under
-- which its drops were recorded before, even if they have since moved by a few commits.
with drops as (
    select * from clusters inner join findings using (project, series_key, position)
),

-- The ledger may have a sha in a shorter form than has turned up since.
slot_names as (
    select lane_key, position, commit_ref as ref from analysis.slots
    union all
    select lane_key, position, sha
    from analysis.slots
    inner join analysis.full_shas using (project)
    where commit_ref = full_sha
),

recorded as (
    select
        incident_id,
        ledger.lane_key,
        test_id,
        metric,
        here.position,
        least(before.position + 1, here.position) as earliest_position
    from store.incident_ledger as ledger
    inner join slot_names as here on ledger.lane_key = here.lane_key and commit_ref = here.ref
    left join slot_names as before
        on ledger.lane_key = before.lane_key and previous_ref = before.ref
),

-- A record speaks for the nearest drop of its series only, so a further drop gets a new id. Failing
-- that, as after a renaming, the commit alone decides.
votes as (
    select incident_id, project, root, 1.0 as vote
    from recorded
    inner join drops using (lane_key, test_id, metric)
    where
        greatest(earliest_position - drops.position, drops.position - recorded.position)
        <= if(
            abs(change_pct) < analysis.settled_step_sigma() * noise_pct,
            analysis.suite_step_reach(),
            analysis.vague_step_reach()
        )
    qualify row_number() over (
        partition by incident_id, series_key
        order by abs(drops.position - recorded.position), drops.position
    ) = 1
    union all
    select incident_id, project, root, 0.001
    from (select distinct incident_id, lane_key, position from recorded)
    inner join (select distinct project, root, lane_key, position from drops)
        using (lane_key, position)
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

select series_key, position, incident_id, spot_rank
from clusters
inner join numbered using (project, root)
