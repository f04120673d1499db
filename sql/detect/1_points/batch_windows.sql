-- One row per window that is being analysed. Lists over its commits start after `skipped`
-- positions.
with sizes as (
    select runner_key, max(position) as latest from analysis.measured_commits group by runner_key
)

select
    windows.* exclude (results, fingerprint),
    greatest(first_position, 1) - 1 as skipped,
    least(last_position, coalesce(latest, 0)) - skipped as commits
from analysis.windows
semi join batch using (window_key)
left join sizes using (runner_key)
