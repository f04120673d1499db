-- One row per window and result of a pull request, scored against its baseline and main's history.
select scores.*, is_core
from analysis.score_runs(
    'pr_rows', 'spreads', 'levels', 'peers', 'cpu_offsets', 'window_slots'
) as scores
inner join (select distinct window_key, run_key, is_core from pr_rows) using (window_key, run_key)
