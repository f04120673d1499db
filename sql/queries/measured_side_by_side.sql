-- Whether two tests end on the same commit on every runner that has measured both.
select coalesce(bool_and(old.last_sha is not distinct from new.last_sha), false)
from v1.trend_summary as old
inner join v1.trend_summary as new using (project, runner, environment, metric)
where project = $project and old.test_id = $old_test_id and new.test_id = $new_test_id
