-- One row per slowdown of $branch, with the status it would have on main, the worst range first.
select
    *,
    case
        when is_muted then 'muted'
        when verdict = 'noisy' then 'noisy'
        when is_recovered then 'recovered'
        else 'open'
    end as status,
    analysis.is_wanted(verdict, measured_at, $verdicts::varchar[], $since::date, $until::date)
        as is_wanted,
    is_wanted and (
        status = 'open' or status in $verdicts::varchar[] or $include_closed::boolean is true
    ) as is_chosen
from v1.branch_regressions
where
    branch = $branch
    and (verdict != 'noisy' or 'noisy' in $verdicts::varchar[])
    and project = coalesce($project, project)
    and runner = coalesce($runner, runner)
order by
    status != 'open', min(change_pct) over (partition by project, commit_sha, status), commit_sha,
    change_pct, project, runner, environment, test_id, metric
