-- One row per shift and cause that the files changed in its range point to.
-- needs changed_files
select
    incident_id,
    cause,
    list_unique(list(sha)) as commits,
    case
        when not bool_or(is_telling) then 'remark'
        when bool_or(is_telling and setup_change is not null and tests > 1) then 'decisive'
        -- Nearly every commit changes source, and a lone test moves a little for many reasons.
        when cause = 'code' and not bool_or(
            tests > 1 or is_named_by_tests or drops_shown_by[pr] is not null
            or abs(ln(greatest(1 + largest_change_pct / 100, 1e-9))) > analysis.telling_size()
        ) then 'unlinked'
        else 'possible'
    end as weight,
    format(
        '{} changed in {} ({}).{}',
        case cause
            when 'code' then 'The source'
            when 'benchmark' then 'Benchmark or test code'
            when 'dependency' then 'A dependency or the toolchain'
            else 'The CI set-up'
        end,
        if(commits = 1, analysis.short_sha(min(sha)), commits || ' commits'),
        coalesce(min(setup_change), analysis.some_of(list_sort(list_distinct(list(path))))),
        if(weight = 'unlinked', ' Nothing links that to this one test.', '')
    ) as statement
from changed_files
inner join range_commits using (incident_id, sha)
inner join shifts using (incident_id)
where cause is not null
group by incident_id, cause
