-- One row per series of rough_points, with what a boundary in it must reach.
select series_key, confidence_sigma as needed_sigma, min_size, min_points from subjects
union all
select -lane_key, min(confidence_sigma), min(min_size), min(min_points)
from subjects
group by lane_key
