-- One row per window and result of a pull request, judged against its baseline and main's history.
-- Only the window whose core has its base speaks for it.
-- kept
-- needs pr_rows
select judged.*, is_core
from analysis.judge_runs('pr_rows', 'noises', 'levels', 'peers', 'cpu_offsets') as judged
inner join (select distinct window_key, run_key, is_core from pr_rows) using (window_key, run_key)
