-- One row per runner and commit with enough timed tests: how much faster than usual the suite ran.
-- kept
select runner_key, position, host
from analysis.suite_speeds
inner join analysis.windows using (window_key)
where suite_key > 0 and position between core_first and core_last
