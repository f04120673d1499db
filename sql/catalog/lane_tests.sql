-- One row per lane and stored test, with the series that the test feeds there. A branch's lane has
-- series of its own, each named and set like one of main's.
-- kept
select lane_key, test_key, series_key, series_key as main_series_key, null as branch from tests
union all
select
    branch_lanes.lane_key,
    test_key,
    (
        (select max(test_key) from tests)
        + dense_rank() over (order by branch_lanes.lane_key, series_key)
    )::integer,
    series_key,
    branch
from branch_lanes
inner join tests on main_lane_key = tests.lane_key
