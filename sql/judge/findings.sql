-- One row per change of main that is no part of a drift.
-- kept
select * exclude (branch, is_inherited) from lane_findings where branch is null
