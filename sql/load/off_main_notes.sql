-- One note per reason why some of the runs in $run_keys are not on main's trend line.
with reasons as (
    select
        off_main_reason as reason,
        project,
        if(off_main_reason in ('branch', 'short_branch'), side_branch, '') as named_branch,
        count(*) as size,
        analysis.counted(size, 'run') as runs,
        if(size > 1, 'such as ', '') || min(coalesce(analysis.short_sha(main_sha), source))
            as example
    from analysis.runs
    where reason is not null and run_key in (select unnest($run_keys::integer[]))
    group by reason, project, named_branch
)

select
    size,
    'Off main: ' || format(case reason
        when 'branch' then '{0} of branch {1}, which has a trend of its own.'
        when 'short_branch' then '{0} of branch {1}, too few or undated to make a trend.'
        when 'dirty' then '{0} with uncommitted changes ({2}).'
        when 'dirty_baseline' then 'the baseline of {0}, which had uncommitted changes.'
        when 'copied_baseline'
            then 'the baseline of {0}, as it only repeats the pull request''s own values.'
        when 'base_off_main' then 'the baseline of {0}, as its base is not known to be on main.'
        when 'undated' then '{0} with no usable date ({2}).'
        else '{0} at a commit that is not known to be on main ({2}).'
    end, runs, named_branch, example) || case
        when reason like 'dirty%' then ' If the build makes those, pass --ignore-dirty.'
        when reason = 'copied_baseline' then ' Main''s history is used in its place.'
        when reason like '%branch' or project in (select project from store.git_commits) then ''
        else ' --git would place it.'
    end
from reasons
order by size desc, reason, project, named_branch
