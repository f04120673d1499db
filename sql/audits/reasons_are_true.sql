-- The claims that a reason makes, checked against the published rows.
with suite_claims as (
    select
        incident_id,
        reason,
        unnest(regexp_extract(
            reason, '(most|part) of the suite [^:]*: (\d+) slower and (\d+) faster, of (\d+)',
            ['share', 'slower', 'faster', 'suite']
        ))
    from v1.incidents
),

still_claims as (
    select project, test_id, metric, commit_order, unnest(string_split(reason, '; ')) as claim
    from v1.regressions
    where ends_with(reason, ' did not move')
    union all
    select
        project, test_id, metric, regressions.commit_order,
        unnest(string_split(incidents.reason, '; '))
    from v1.regressions
    inner join v1.incidents using (project, incident_id)
    where is_counted
)

select 'most of the suite is more than half of it' as rule, reason
from suite_claims
where
    share != ''
    and (
        (share = 'most')
        != (
            try_cast(slower as integer) + try_cast(faster as integer)
            > try_cast(suite as integer) / 2
        )
        or try_cast(slower as integer) + try_cast(faster as integer) > try_cast(suite as integer)
    )
union all
select 'a runner that did not move has no change there, either way', claim
from still_claims
inner join v1.change_points using (project, test_id, metric, commit_order)
where regexp_matches(
    claim,
    '(^|, | and )' || regexp_escape(runner) || '((, | and ).*)? did not move$'
    || '|^no change was found on ' || regexp_escape(runner) || '$'
)
union all
select 'noise that is assumed is given no figure', reason
from v1.regressions
where is_noise_assumed and contains(reason, 'noise of')
