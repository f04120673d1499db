-- One row per function whose time changed most between the `stacks` of a culprit and its parent.
-- Benchmarks often run for a fixed time, so shares are scaled by how much longer the test now
-- takes.
with shares as (
    select is_after, frames, 100 * samples / sum(samples) over (partition by is_after) as share
    from stacks
),

functions as (
    select
        function_name,
        coalesce(sum(share) filter (not is_after), 0) as before_pct,
        coalesce(sum(share) filter (is_after), 0) as after_pct,
        coalesce(
            sum(
                if(is_after, share * 100 / (100 + $change_pct), -share)
            ) filter (function_name = frames[-1]), 0
        )
            as growth_pct
    from (select *, unnest(list_distinct(frames)) as function_name from shares)
    group by function_name
)

select function_name, round(columns('_pct$'), 1)
from functions
where abs(growth_pct) >= 1
order by -sign($change_pct) * functions.growth_pct desc, function_name
limit 20
