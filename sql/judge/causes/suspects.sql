-- One row per shift and commit in its range, the likeliest first. A commit is cleared if it changed
-- nothing that can affect the tests, or if the cause is proven and lies elsewhere.
-- kept
-- needs range_commits
with changes as (
    select
        incident_id,
        sha,
        list_sort(list_distinct(list(kind))) as kinds,
        list(cause) as file_causes,
        list(path order by kind != 'code', path) filter (cause is not null) as felt_files,
        min(setup_change) as setup_change,
        bool_or(is_named_by_tests) as is_named_by_tests
    from changed_files
    group by incident_id, sha
),

weighed as (
    select
        *,
        coalesce(drops_shown_by[pr], 0)::bigint as drops_shown,
        if(has_known_files, cause in file_causes is true, null) as fits_cause,
        has_known_files and felt_files is null and sha is distinct from culprit_sha as is_inert,
        is_inert or coalesce(
            sha != culprit_sha,
            is_decided and not coalesce(fits_cause, cause in ('code', 'benchmark'))
        ) as is_unlikely
    from range_commits
    inner join (select incident_id, drops_shown_by from shifts) using (incident_id)
    inner join causes using (incident_id)
    left join changes using (incident_id, sha)
)

select
    incident_id, position, sha as commit_sha, pr, title, author, is_measured, is_range_whole,
    drops_shown, is_unlikely,
    is_inert or is_unlikely and is_proven as is_cleared,
    if(has_known_files, coalesce(kinds, []), null) as touches,
    row_number() over (
        partition by incident_id
        order by
            is_inert, is_unlikely, drops_shown desc, setup_change is null, fits_cause is not true,
            is_named_by_tests is not true, len(felt_files) desc, position desc
    )::integer as rank,
    concat_ws(
        ' ',
        if(sha = culprit_sha, 'Bisection proved it.', null),
        if(drops_shown > 0 and not is_cleared, 'Its pull request''s run showed the drop.', null),
        if(
            has_known_files,
            format('It changes {}.', coalesce(
                setup_change, analysis.some_of(felt_files), analysis.only_touches(kinds)
            )),
            'What it changed is not known.'
        ),
        case
            when is_inert or not is_unlikely then null
            when culprit_sha is not null then 'Bisection found another commit.'
            else format(
                'The {}cause is {}.', if(is_proven, '', 'likelier '), analysis.cause_in_words(cause)
            )
        end
    ) as reason
from weighed
