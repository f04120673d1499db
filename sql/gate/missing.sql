-- One row per runner whose submitted results lack tests that main's latest commit has.
select runner, count(*) as tests, min(test_id) as example
from analysis.summaries
semi join submitted using (lane_key)
anti join submitted using (series_key)
inner join analysis.series using (series_key, lane_key)
inner join (select lane_key, max(position) as last_position from analysis.slots group by all)
    using (lane_key, last_position)
group by runner
order by runner
