-- One row per function whose time changed most between the `stacks` of a culprit and its parent.
-- Benchmarks often run for a fixed time, so shares are scaled by the test's change of $pct.
with shares as (
    select
        is_after, frames, 100 * samples / sum(samples) over (partition by is_after) as share,
        if(is_after, share * 100 / (100 + $pct), -share) as scaled
    from stacks
),

functions as (
    select
        function_name,
        coalesce(sum(share) filter (not is_after), 0) as before_pct,
        coalesce(sum(share) filter (is_after), 0) as after_pct,
        sum(if(function_name = frames[-1], scaled, 0)) as growth_pct
    from (select *, unnest(list_distinct(frames)) as function_name from shares)
    group by function_name
)

select function_name, round(columns('_pct$'), 1)
from functions
where abs(growth_pct) >= 1
order by -sign($pct) * functions.growth_pct desc, function_name
limit 20
