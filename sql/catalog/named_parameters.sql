-- One row per stored test whose parameters have names, in its own source or in another's.
-- kept
with named as (
    select
        test_key,
        coalesce(
            named_params, min(named_params) over (partition by project, tests.test_id)
        ) as named_params
    from tests
    inner join (select test_key, named_params from store.tests) using (test_key)
    inner join store.runners using (runner_key)
)

select test_key, from_json(named_params, '"map(varchar, varchar)"') as named_params
from named
where named_params is not null
