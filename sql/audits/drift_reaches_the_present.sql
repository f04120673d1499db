-- A series that is slowly getting worse is not at the best level that it has ever had.
select project, runner, environment, test_id, metric
from (from v1.trend_summary where is_drifting and drift_pct < 0) as summary
inner join v1.trends using (project, runner, environment, test_id, metric, unit, higher_is_better)
group by project, runner, environment, test_id, metric, higher_is_better, summary.level
having summary.level = if(higher_is_better, max(trends.level), min(trends.level))
