-- One row per series, with the settings that apply to it. `branch` is NULL on main's lanes.
-- kept
with named as (
    select
        series_key, lane_key, project, runner, environment, test_id, metric, unit, higher_is_better,
        family, test_name, short_id
    from tests
    inner join store.lanes using (lane_key)
    where test_key = series_key
),

settled as materialized (
    select * from analysis.with_settings('named')
),

-- A rule for many tests must not empty the history of one whose source has a single figure.
with_statistic as (
    select distinct series_key
    from (from settled where statistic is not null) as settled
    inner join (select test_key, series_key from tests) using (series_key)
    inner join store.measurements using (test_key)
    semi join (from store.runs where pr is null and forgotten_at is null) using (run_key)
    where analysis.judged_value(statistic, unit, value, mean_s, median_s, min_s) is not null
)

select
    settled.* replace (
        copies.series_key as series_key,
        copies.lane_key as lane_key,
        if(with_statistic.series_key is null, null, statistic) as statistic
    ),
    if(higher_is_better, 1, -1) as direction,
    analysis.is_timed(unit) as is_timed,
    branch,
    main_series_key
from settled
left join with_statistic using (series_key)
inner join lane_tests as copies on settled.series_key = copies.test_key
