-- One row per drop on an incident's record, with the series and commits at which it now lies. If
-- its commits have since been forgotten, the gap that they left stands in.
-- needs store.incident_ledger
with named as materialized (
    select runner_key, position, commit_ref as ref, measured_at from analysis.measured_commits
    union all
    -- The record may have a sha in a shorter form than has turned up since.
    select runner_key, position, sha, null
    from analysis.measured_commits
    inner join analysis.full_shas using (project)
    where commit_ref = full_sha
),

placed as (
    select
        ledger.rowid as entry, incident_id, project, ledger.runner_key, test_id, metric,
        min_change_pct, confidence_sigma,
        here.position is null as is_commit_gone,
        coalesce(here.position, before.position + 1, later_position) as latest,
        least(before.position + 1, latest) as earliest
    from store.incident_ledger as ledger
    left join named as here on ledger.runner_key = here.runner_key and commit_ref = here.ref
    left join named as before on ledger.runner_key = before.runner_key and previous_ref = before.ref
    asof left join (
        select runner_key, measured_at, min(position) as later_position from named group by all
    ) as later on ledger.runner_key = later.runner_key and ledger.measured_at <= later.measured_at
)

select
    entry, incident_id, placed.runner_key, series_key, earliest, latest, is_commit_gone,
    was_confirmed, was_suite_wide,
    withdrawn_at is not null as is_withdrawn,
    series.min_change_pct > placed.min_change_pct
        or series.confidence_sigma > placed.confidence_sigma as is_bar_raised,
    exists (
        from analysis.restarts
        where restarts.runner_key = placed.runner_key and position between earliest and latest
    ) as is_annotated
from placed
inner join store.incidents using (incident_id, project)
left join analysis.test_ids using (project, test_id)
left join analysis.series
    on placed.runner_key = series.runner_key
    and coalesce(series_id, placed.test_id) = series.test_id
    and placed.metric = series.metric
