-- One row per thing that the check could not see, in words.
with notes as (
    select distinct
        1 as place,
        format(
            'the history of {} is too short ({} of {} commits) for any but large slowdowns to show',
            runner, history_points, analysis.smallest_suite()
        ) as note
    from suites
    semi join (from judged where judged_by = 'history') using (candidate_key)
    where history_points < analysis.smallest_suite()
    union all
    select
        2,
        format(
            '{}: no result for {} of the tests that {} has, such as {}',
            runner, count(distinct test_id), found_in, min(test_id)
        )
    from missing
    group by runner, found_in
    union all
    select distinct
        3, format('{} has no history on {}, so main''s was used', target_branch, runner)
    from candidates
    anti join analysis.main_branches
        on candidates.project = main_branches.project and target_branch = main_branches.branch
    where candidates.branch is null and target_branch is not null and position is not null
    union all
    select distinct
        4, format('{}: the baseline is a copy of the results, so it was not used', runner)
    from submitted
    inner join candidates using (candidate_key)
    where is_baseline_copy
    union all
    select distinct 0, format(
        'the CPUs differ{}: the results ran on {}, and the baseline on {}',
        analysis.on_runners([runner]), own.cpu, base.cpu
    )
    from (select distinct case_key, cpu from run_values where not is_baseline) as own
    inner join (select distinct case_key, cpu from run_values where is_baseline) as base
        using (case_key)
    inner join cases using (case_key)
    inner join candidates using (candidate_key)
    where own.cpu != base.cpu
    union all
    select 5, format('--accept {} matches no test', pattern)
    from (select unnest(accept) as pattern from options)
    anti join (select unnest(accepted_by) as pattern from cases) using (pattern)
)

select note from notes order by place, note
