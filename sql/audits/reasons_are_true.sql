-- The claims that a reason makes, checked against the published rows.
with suite_claims as (
    select
        reason,
        regexp_extract_all(
            regexp_extract(reason, '\d+ slower and \d+ faster, of \d+'), '\d+'
        )::integer[] as counts,
        (counts[1] + counts[2]) / counts[3] as share
    from v1.incidents
),

still_claims as (
    select
        project, test_id, metric, regressions.commit_order,
        unnest([regressions.reason, case when is_counted then incidents.reason end]) as claim
    from v1.regressions
    inner join v1.incidents using (project, incident_id)
)

select 'most of the suite is more than half of it' as rule, reason
from suite_claims
where share > 1 or (share > 0.5) != contains(reason, 'Most of the suite')
union all
select 'a runner that did not move has no change there, either way', claim
from still_claims
inner join v1.change_points using (project, test_id, metric, commit_order)
where contains(claim, 'No change was found on ' || runner || '.') or regexp_matches(
    claim, '(\.|,| and) ' || regexp_escape(runner) || '((,| and) [^.]*)? did not move'
)
union all
select 'noise that is assumed is given no size', reason
from v1.regressions
where is_noise_assumed and regexp_matches(reason, '(?i)noise (of|is) \d')
