-- One row per change on a branch since it left main. Those before the fork are main's.
-- kept
select * exclude (is_inherited) from lane_findings where branch is not null and not is_inherited
