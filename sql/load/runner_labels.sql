-- One row per runner and label that was read. `placements` has one row per staged run that was read
-- whole: the stored run that it is (`is_new`) or is a copy of. A direction that a flag once gave
-- holds for later inputs too, so that their series does not split in two.
create or replace temp table runner_labels as
with used as (
    select runner_key, label, bool_or(is_new) as is_new
    from staged_results
    inner join placements using (run)
    group by runner_key, label
)

select
    runner_key,
    is_new,
    labels.* replace (
        from_json(param_values, '["varchar"]') as param_values,
        coalesce(directions.higher_is_better, labels.higher_is_better) as higher_is_better
    )
from used
inner join staged_labels as labels using (label)
inner join store.runners using (runner_key)
left join store.directions using (project, test_id, metric, unit)
