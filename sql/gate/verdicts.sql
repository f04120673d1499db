-- One row per pull request, or project of a file that names none, with the verdict of its check.
-- It passes only if something was judged, and nothing is in doubt or went unmeasured.
with outcomes as (
    select project, pr, verdict, judged_by is not null or limit_value is not null as is_judged
    from check_results
    union all by name
    select project, pr, verdict from suites
    union all by name
    select project, pr, 'failed' as verdict from failed_jobs
)

select
    project,
    pr,
    case
        when bool_or(verdict in ('regression', 'over_limit')) then 'failed'
        when bool_or(is_judged) and not bool_or(verdict in ('inconclusive', 'suite_wide', 'failed'))
            then 'passed'
        else 'inconclusive'
    end as verdict
from outcomes
group by project, pr
