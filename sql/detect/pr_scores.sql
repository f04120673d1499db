-- One row per measured result of a pull request, scored against its baseline and main's history.
-- kept
with known as (
    select noise.*, is_timed, min_size from noise inner join subjects using (series_key)
)

select * from analysis.score_runs('pr_rows', 'known', 'segments')
