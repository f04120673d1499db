-- One row per lane whose inputs have changed since it was analysed.
select lane_key, results
from analysis.lanes
anti join analysis.analysed_lanes using (lane_key, fingerprint)
order by lane_key
