-- One row per run of a pull request with a baseline: how much faster its median test ran.
-- kept
select window_key, pr_scores.lane_key, run_key, pr, median(against_baseline) as host
from pr_scores
inner join analysis.runs using (run_key)
semi join (from analysis.series where is_timed) using (series_key)
group by all
having count(against_baseline) >= analysis.smallest_suite()
