-- Whether two tests overlap on some runner, other than while the old one hands over to the new.
with spans as (
    select runner_key, test_id, metric, first_position, last_position
    from analysis.summaries
    inner join analysis.series using (series_key, runner_key)
    where project = $project
)

select count(*) > 0
from spans as old
inner join spans as new using (runner_key, metric)
where
    old.test_id = $old_test_id
    and new.test_id = $new_test_id
    and old.first_position <= new.last_position
    and new.first_position <= old.last_position
    and not (old.first_position < new.first_position and old.last_position < new.last_position)
