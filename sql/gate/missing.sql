-- One row per test that a candidate lacks, though its baseline or its base commit has it. One that
-- only reports another metric than before is not missing.
with ends as (
    select runner_key, max(position) as latest from analysis.measured_commits group by runner_key
),

on_main as (
    select candidate_key, test_id, metric, unit, coalesce(candidates.branch, 'main') as found_in
    from candidates
    inner join ends using (runner_key)
    inner join analysis.summaries using (runner_key)
    inner join analysis.series using (series_key)
    anti join (select candidate_key, series_id as test_id from submitted)
        using (candidate_key, test_id)
    where least(position, latest) between first_position and last_position
),

in_baseline as (
    select distinct candidate_key, test_id, metric, unit, 'the baseline' as found_in
    from submitted
    anti join cases using (candidate_key, test_id, metric, unit)
    where value is not null
)

select project, runner, environment, gone.* exclude (candidate_key)
from (from on_main union all from in_baseline) as gone
inner join candidates using (candidate_key)
