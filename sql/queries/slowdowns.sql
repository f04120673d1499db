-- One row per slowdown of $branch, or of main, in the order of their incidents. Those that the
-- verdicts and dates leave out are only marked, so that an empty answer can say what there is
-- instead.
with with_status as (
    select
        slowdowns.*,
        case
            when slowdowns.is_muted then 'muted'
            when slowdowns.verdict = 'noisy' then 'noisy'
            when slowdowns.is_recovered then 'recovered'
            else coalesce(incidents.status, 'open')
        end as status,
        coalesce(is_stale, false) as is_stale,
        rank
    from analysis.slowdowns
    left join analysis.incidents using (incident_id)
    where
        branch is not distinct from $branch
        and (slowdowns.verdict != 'noisy' or 'noisy' in $verdicts::varchar[])
        and slowdowns.project = coalesce($project, slowdowns.project)
        and runner = coalesce($runner, runner)
        and ($incident is null or incident_id = $incident)
)

select
    project, runner, environment, test_id, metric, unit, higher_is_better,
    commit_sha, previous_sha, commit_order, position, measured_at, commit_title,
    change_pct, level_before, level_after, noise_pct, sigma, points_before, points_after,
    is_suite_wide, verdict, reason, incident_id, recovered_sha, is_muted, status, test_name, family,
    is_noise_assumed, is_recovered, is_counted, is_stale, committed_at, statistic, branch,
    short_id,
    -- A date leaves out what has none.
    (len($verdicts::varchar[]) = 0 or verdict in $verdicts::varchar[])
    and coalesce(coalesce(committed_at, measured_at)::date >= $since::date, $since is null)
    and coalesce(coalesce(committed_at, measured_at)::date <= $until::date, $until is null)
        as is_wanted,
    is_wanted and (
        status = 'open'
        or status in $verdicts::varchar[]
        or $include_closed::boolean is true
        or $incident is not null
    ) as is_chosen
from with_status
left join (select distinct project, test_id, short_id from analysis.series) using (project, test_id)
order by rank, not is_counted, change_pct, project, runner, environment, test_id, metric, position
