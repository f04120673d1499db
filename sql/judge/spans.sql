-- One row per series with a trend line: its first and latest commits.
-- kept
select
    series_key,
    first.commit_order as first_order,
    first.commit_sha as first_sha,
    last.commit_order as last_order,
    last.commit_sha as last_sha,
    last.measured_at as last_measured_at
from analysis.summaries
inner join analysis.slots as first
    on summaries.lane_key = first.lane_key and first_position = first.position
inner join analysis.slots as last
    on summaries.lane_key = last.lane_key and last_position = last.position
