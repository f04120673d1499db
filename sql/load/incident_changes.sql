-- One sentence per incident that is no longer as $before has it. Its being acknowledged is no news.
with earlier as (
    select unnest($before::struct(
        incident_id integer, status varchar, previous_sha varchar, commit_sha varchar, tests integer
    )[], recursive := true)
),

changes as (
    select
        incident_id,
        if(earlier.status = 'acknowledged', ', which was acknowledged,', '') as aside,
        case
            when withdrawn_reason is not null then 'is withdrawn: ' || withdrawn_reason
            when now.status = 'open' and earlier.status != 'open' and is_worsened
                then format(
                    'is open again, as it got much worse: {:.0f}% at worst', lowest_ever_pct
                )
            when now.status = 'recovered' then 'has recovered'
            when now.status = 'muted' then 'is muted'
            when not analysis.is_same_commit(now.commit_sha, earlier.commit_sha)
                or not analysis.is_same_commit(now.previous_sha, earlier.previous_sha)
                then format(
                    'now lies in {}..{}', analysis.short_sha(now.previous_sha),
                    analysis.short_sha(now.commit_sha)
                )
            when now.tests != earlier.tests
                then format(
                    'now has {}, from {}', analysis.counted(now.tests, 'test'), earlier.tests
                )
        end as change
    from earlier
    left join analysis.incidents as now using (incident_id)
    left join (select incident_id, withdrawn_reason from store.incidents) using (incident_id)
)

select format('Incident {}{} {}.', incident_id, aside, change)
from changes
where change is not null
order by incident_id
