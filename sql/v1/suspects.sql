-- One row per incident and commit in its range, measured or not, the likeliest first. An order that
-- is guessed from pull request numbers gives no rows.
select incident_id, rank, commit_sha, pr, title, is_measured, touches, reason, is_cleared, author
from analysis.suspects
where incident_id > 0
order by incident_id, rank
