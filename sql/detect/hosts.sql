-- One row per slot with enough timed tests: how much faster than usual the whole suite ran.
-- kept
select lane_key, position, median(residual) as host
from rough_residuals
where is_timed
group by all
having count(*) >= analysis.smallest_suite()
