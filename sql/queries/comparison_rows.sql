-- The `changes` as they are shown: the worst first, and then the best.
select * exclude (terms)
from changes
order by
    list_position(
        ['worse', 'unconfirmed', 'better', 'unsure', 'added', 'removed', 'unchanged'], verdict
    ),
    if(verdict = 'better', -change_pct, change_pct), runner, environment, test_id, metric
