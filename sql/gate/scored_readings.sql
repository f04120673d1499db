-- The readings of the cases that have a baseline, as logarithms in which higher is better.
create temp table scored_readings as
select
    case_key, head_key, run_key, is_baseline, is_timed, repeats, samples, relative_spread,
    {
        direction: if(higher_is_better, 1, -1),
        shift: greatest(-2 * min(value) over each_case, 0),
        floor: coalesce(min(nullif(abs(value), 0)) over each_case / 2, 1)
    } as scale,
    analysis.score(value, scale) as score
from (from readings semi join (from readings where is_baseline) using (case_key))
inner join cases using (case_key)
window each_case as (partition by case_key)
