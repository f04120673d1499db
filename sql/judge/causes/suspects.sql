-- One row per incident and commit in its range, the likeliest first. A commit is cleared if it
-- changed nothing that the tests can feel, or if the cause is proven and lies elsewhere.
-- kept
with test_words as (
    select
        incident_id,
        list_distinct(flatten([analysis.words(id) for id in test_ids])) as test_words
    from incident_sizes
),

weighed as (
    select
        incident_commits.*,
        cause,
        if(cause = 'environment', 'ci', cause) in felt_kinds as fits_cause,
        coalesce(len(felt_kinds) = 0, false) as is_inert,
        is_inert
        or is_decided and not coalesce(fits_cause, cause in ('code', 'benchmark')) as is_unlikely,
        is_inert or is_unlikely and is_proven as is_cleared,
        list_sort(list_intersect(
            test_words, analysis.words(concat_ws(' ', title, array_to_string(felt_paths, ' ')))
        )) as shared_words
    from incident_commits
    inner join causes using (incident_id)
    inner join test_words using (incident_id)
)

select
    incident_id,
    row_number() over (
        partition by incident_id
        order by
            is_inert, is_unlikely, reproduced desc, fits_cause is not true,
            felt_kinds = ['ci'] is true,
            len(shared_words) desc, len(felt_paths) desc, position desc
    )::integer as rank,
    position,
    sha as commit_sha,
    pr,
    title,
    is_measured,
    is_range_whole,
    touches,
    reproduced as drops_shown,
    len(shared_words) as words_shared,
    is_unlikely,
    is_cleared,
    concat_ws(
        '; ',
        if(reproduced > 0 and not is_cleared, 'its pull request''s own run showed the drop', null),
        case
            when touches is null then 'what it changed is not known'
            when is_inert then 'changes ' || analysis.only_touches(touches)
            else 'changes ' || analysis.some_of(felt_paths)
        end,
        case
            when is_inert then null
            when is_cleared then format('but the cause is {}', analysis.cause_in_words(cause))
            when is_unlikely then format('but {} is likelier', analysis.cause_in_words(cause))
            when len(shared_words) > 0 then format(
                'shares "{}" with the tests'' names', array_to_string(shared_words[:3], '", "')
            )
        end
    ) as reason
from weighed
