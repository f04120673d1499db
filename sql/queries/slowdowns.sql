-- One row per slowdown of main, gravest incident first. Those that the verdicts and dates leave out
-- are only marked, so that an empty answer can say what there is instead.
with with_status as (
    select
        regressions.*,
        case
            when regressions.is_muted then 'muted'
            when regressions.verdict in ('noisy', 'recovered') then regressions.verdict
            else incidents.status
        end as status,
        (
            incidents.status != 'open',
            analysis.gravity(incidents.verdict),
            coalesce(
                min(change_pct) filter (not is_muted and regressions.verdict != 'recovered')
                    over (partition by incident_id),
                incidents.worst_change_pct
            )
        ) as gravity
    from v1.regressions
    left join v1.incidents using (incident_id)
    where
        (regressions.verdict != 'noisy' or 'noisy' in $verdicts::varchar[])
        and regressions.project = coalesce($project, regressions.project)
        and runner = coalesce($runner, runner)
        and ($incident is null or incident_id = $incident)
)

select
    * exclude (gravity),
    (len($verdicts::varchar[]) = 0 or verdict in $verdicts::varchar[])
    and coalesce(measured_at::date >= $since::date, $since is null)
    and coalesce(measured_at::date <= $until::date, $until is null) as is_wanted,
    is_wanted and (
        status = 'open'
        or status in $verdicts::varchar[]
        or $include_closed::boolean is true
        or $incident is not null
    ) as is_chosen
from with_status
order by gravity, incident_id, change_pct, project, runner, environment, test_id, metric, position
