-- One row per measured result of a pull request, scored against its baseline and main's history.
-- kept
select * from analysis.score_runs('pr_rows', 'noise', 'segments')
