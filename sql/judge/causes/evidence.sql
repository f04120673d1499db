-- One row per incident and fact that bears on its cause. A decisive fact settles it or, if it is
-- against a cause, rules that out. Any other only makes its cause possible.
-- kept
with ranges as (
    select
        incident_id,
        count(*) as commits,
        bool_and(is_range_whole and touches is not null) as is_known,
        bool_and(is_range_whole) as is_whole,
        count(*) - count(touches) as unknown_commits,
        list_sort(list_distinct(flatten(list(touches)))) as touches
    from incident_commits
    group by incident_id
),

of_circumstances as (
    select
        incident_id,
        'environment' as cause,
        false as is_decisive,
        format(
            '{} of {} tests moved together, as on new hardware', slower + faster, suite_size
        ) as statement
    from suite_moves
    where slower + faster >= analysis.host_moved_share() * suite_size
    union all
    select
        incident_id, 'environment', false,
        format(
            'the runs on either side are {} days apart', min(date_diff('day', before_at, after_at))
        )
    from flanks
    group by incident_id
    having min(date_diff('day', before_at, after_at)) >= analysis.long_gap_days()
),

of_gaps as (
    select
        incident_id,
        'unknown' as cause,
        false as is_decisive,
        case
            when is_order_guessed then 'the commits in the range are not known'
            when is_whole and unknown_commits < commits
                then format(
                    'what {} of the {} commits changed is not known', unknown_commits, commits
                )
            else 'what changed in the range is not known'
        end as statement
    from incident_sizes
    left join ranges using (incident_id)
    where is_known is not true
),

found as (
    select *, 1 as precedence from run_evidence
    union all by name
    select *, true as is_for, 2 as precedence from upstream_evidence
    union all by name
    select *, true as is_for, false as is_decisive, if(cause = 'code', 0, 3) as precedence
    from path_evidence
    union all by name
    select *, true as is_for, 5 as precedence from of_circumstances
    union all by name
    select *, true as is_for, 6 as precedence from of_gaps
),

by_elimination as (
    select
        incident_id,
        'environment' as cause,
        true as is_for,
        false as is_decisive,
        format(
            'nothing in the range could have done it: {} {}',
            if(commits = 1, 'its one commit changes', format('its {} commits change', commits)),
            analysis.only_touches(touches)
        ) as statement,
        4 as precedence
    from ranges
    anti join path_evidence using (incident_id)
    anti join (from found where cause in ('dependency', 'unknown')) using (incident_id)
    where is_known
)

select
    * exclude (precedence, is_rerun),
    row_number() over (
        partition by incident_id order by is_decisive desc, precedence, is_rerun, cause, statement
    )::integer as rank
from (from found union all by name from by_elimination)
