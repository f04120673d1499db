-- One row per shift and commit in its range, the likeliest first. A commit is cleared if it changed
-- nothing that the tests can feel, or if the cause is proven and lies elsewhere.
-- kept
with weighed as (
    select
        range_commits.*,
        cause,
        culprit_sha,
        sha = culprit_sha is true as is_culprit,
        cause in [file.cause for file in felt_files] as fits_cause,
        len(felt_files) = 0 is true and not is_culprit as is_inert,
        is_inert or if(
            culprit_sha is null,
            is_decided and not coalesce(fits_cause, cause in ('code', 'benchmark')),
            not is_culprit
        ) as is_unlikely,
        is_inert or is_unlikely and is_proven as is_cleared
    from range_commits
    inner join causes using (incident_id)
)

select
    incident_id,
    row_number() over (
        partition by incident_id
        order by
            is_inert, is_unlikely, reproduced desc, setup_cause is null, fits_cause is not true,
            not is_named_by_tests, len(felt_files) desc, position desc
    )::integer as rank,
    position,
    sha as commit_sha,
    pr,
    title,
    is_measured,
    is_range_whole,
    touches,
    reproduced as drops_shown,
    is_unlikely,
    is_cleared,
    concat_ws(
        '; ',
        if(is_culprit, 'proven by bisection', null),
        if(reproduced > 0 and not is_cleared, 'its pull request''s own run showed the drop', null),
        case
            when touches is null then 'what it changed is not known'
            when len(felt_files) = 0 then 'changes ' || analysis.only_touches(touches)
            else 'changes ' || coalesce(
                setup_change, analysis.some_of([file.path for file in felt_files])
            )
        end,
        case
            when is_inert then null
            when is_cleared and culprit_sha is not null then 'but bisection found another commit'
            when is_cleared then format('but the cause is {}', analysis.cause_in_words(cause))
            when is_unlikely then format('but {} is likelier', analysis.cause_in_words(cause))
        end
    ) as reason
from weighed
