-- One row per drop on an incident's record, with the series and commits at which it now lies. If
-- its commits have since been forgotten, the gap that they left stands in.
with named as (
    select runner_key, position, commit_ref as ref from analysis.measured_commits
    union all
    -- The record may have a sha in a shorter form than has turned up since.
    select runner_key, position, sha
    from analysis.measured_commits
    inner join analysis.full_shas using (project)
    where commit_ref = full_sha
),

placed as (
    select
        ledger.*,
        ledger.rowid as entry,
        here.position is null as is_commit_gone,
        coalesce(here.position, before.position + 1, later_position) as latest,
        least(before.position + 1, latest) as earliest
    from store.incident_ledger as ledger
    left join named as here on ledger.runner_key = here.runner_key and commit_ref = here.ref
    left join named as before on ledger.runner_key = before.runner_key and previous_ref = before.ref
    asof left join (
        select runner_key, measured_at, min(position) as later_position
        from analysis.measured_commits group by all
    ) as later
        on ledger.runner_key = later.runner_key and ledger.measured_at <= later.measured_at
)

select
    placed.*,
    series_key,
    was_confirmed,
    withdrawn_at is not null as is_withdrawn,
    incident_id in (select incident_id from store.acks) as is_acknowledged,
    series.min_change_pct > placed.min_change_pct
    or series.confidence_sigma > placed.confidence_sigma
        as is_bar_raised,
    exists (
        select 1 from analysis.restarts
        where restarts.runner_key = placed.runner_key and position between earliest and latest
    ) as is_annotated
from placed
inner join store.incidents using (incident_id, project)
left join analysis.test_ids using (project, test_id)
left join analysis.series
    on
        placed.runner_key = series.runner_key
        and coalesce(series_id, placed.test_id) = series.test_id
        and placed.metric = series.metric
