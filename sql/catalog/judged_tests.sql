-- One row per lane, stored test and analysed series that it feeds.
-- kept
select lane_tests.lane_key, test_key, judged.series_key, statistic, unit
from lane_tests
inner join judged_series as judged on lane_tests.series_key = abs(judged.series_key)
