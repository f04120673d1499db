-- A source that names a test's parameters names them for the results that are stored already.
update store.tests as stored
set named_params = named.named_params
from (
    select runner_key, test_id, min(named_params) as named_params
    from runner_labels
    where named_params is not null
    group by runner_key, test_id
) as named
where
    stored.runner_key = named.runner_key
    and stored.test_id = named.test_id
    and stored.named_params is null
