-- One row per slowdown of main, in the order of their incidents. Those that the verdicts and dates
-- leave out are only marked, so that an empty answer can say what there is instead.
with with_status as (
    select
        regressions.*,
        case
            when regressions.is_muted then 'muted'
            when regressions.verdict = 'noisy' then 'noisy'
            when is_recovered then 'recovered'
            else incidents.status
        end as status,
        coalesce(is_stale, false) as is_stale,
        rank
    from v1.regressions
    left join v1.incidents using (incident_id)
    where
        (regressions.verdict != 'noisy' or 'noisy' in $verdicts::varchar[])
        and regressions.project = coalesce($project, regressions.project)
        and runner = coalesce($runner, runner)
        and ($incident is null or incident_id = $incident)
)

-- `status` keeps the place that it had before the view gained its later columns.
select
    * exclude (
        status, test_name, family, is_noise_assumed, is_recovered, is_counted, is_stale, rank
    ),
    status, test_name, family, is_noise_assumed, is_recovered, is_counted, is_stale,
    analysis.is_wanted(verdict, measured_at, $verdicts::varchar[], $since::date, $until::date)
        as is_wanted,
    is_wanted and (
        status = 'open'
        or status in $verdicts::varchar[]
        or $include_closed::boolean is true
        or $incident is not null
    ) as is_chosen
from with_status
order by rank, not is_counted, change_pct, project, runner, environment, test_id, metric, position
