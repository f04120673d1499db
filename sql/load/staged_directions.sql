-- One row per test and metric that was read, with the direction that its reader gave it.
select distinct project, labels.test_id, labels.metric, labels.unit, labels.higher_is_better
from runner_labels
inner join staged_labels as labels using (label)
inner join store.runners using (runner_key)
