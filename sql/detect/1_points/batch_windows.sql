-- One row per window that is being analysed. Lists over its commits start after `skipped` positions.
with sizes as (
    select runner_key, max(position) as runner_commits from analysis.measured_commits group by runner_key
)

select
    windows.* exclude (results, fingerprint),
    greatest(first_position, 1) - 1 as skipped,
    least(last_position, coalesce(runner_commits, 0)) - skipped as measured_commits
from analysis.windows
semi join batch using (window_key)
left join sizes using (runner_key)
