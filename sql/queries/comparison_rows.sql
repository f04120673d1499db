-- The `changes` as they are shown: by verdict, the largest first.
select * exclude (terms, pair)
from changes
order by
    list_position(
        ['worse', 'unconfirmed', 'better', 'unsure', 'added', 'removed', 'unchanged'], verdict
    ),
    abs(ln(greatest(1 + change_pct / 100, 1e-9))) desc,
    runner, environment, test_id, metric
