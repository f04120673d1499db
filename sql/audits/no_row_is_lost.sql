-- Every stored result is in `results`, every pull request's has one verdict, and every point
-- is on a trend line.
with counts (what, expected, found) as (
    values
    ('results', (select sum(result_count) from v1.runs), (select count(*) from v1.results)),
    (
        'pr_verdicts',
        (select count(pr) from v1.results),
        (select count(verdict) from v1.pr_verdicts)
    ),
    (
        'trends',
        (select count(*) from analysis.points where series_key > 0),
        (select count(*) from v1.trends) + (select count(*) from v1.branch_trends)
    )
)

select * from counts where coalesce(expected, 0) != found
