-- One row per test that a head lacks, though its baseline or its base commit has it.
create temp table missing as
with on_main as (
    select head_key, test_id, metric, unit, coalesce(heads.branch, 'main') as found_in
    from heads
    inner join (select lane_key, max(position) as latest from analysis.slots group by lane_key)
        using (lane_key)
    inner join analysis.summaries using (lane_key)
    anti join submitted using (head_key, series_key)
    inner join analysis.series using (series_key)
    where least(position, latest) between first_position and last_position
),

in_baseline as (
    select distinct head_key, test_id, metric, unit, 'the baseline' as found_in
    from submitted
    anti join cases using (head_key, test_id, metric, unit)
    where value is not null
)

select project, runner, environment, gone.* exclude (head_key)
from (from on_main union all from in_baseline) as gone
inner join heads using (head_key)
