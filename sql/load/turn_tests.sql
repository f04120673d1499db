-- Gives stored tests the direction that a flag gave last, and lists those that it turns round.
update store.tests
set higher_is_better = not tests.higher_is_better
from (from store.directions inner join store.runners using (project)) as given
where
    tests.runner_key = given.runner_key
    and tests.test_id = given.test_id
    and tests.metric = given.metric
    and tests.unit = given.unit
    and tests.higher_is_better != given.higher_is_better
returning metric, higher_is_better, test_id
