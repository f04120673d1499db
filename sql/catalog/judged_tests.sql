-- One row per runner, stored test and analysed series that it feeds.
-- kept
select runner_tests.runner_key, test_key, judged.series_key, statistic, unit
from runner_tests
inner join judged_series as judged on runner_tests.series_key = abs(judged.series_key)
