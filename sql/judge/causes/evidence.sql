-- One row per shift and fact that bears on its cause. Its `weight` is one of these:
--
--   proof, decisive   it settles the cause
--   against           it rules the cause out
--   possible          it settles the cause if no other is possible or unlinked
--   unlinked          the cause is possible, but nothing ties it to the tests
--   remark            it does not count
-- kept
-- needs shifts
with of_gaps as (
    select
        incident_id,
        'environment' as cause,
        'possible' as weight,
        format('The runs on either side are {} days apart.', min(days)) as statement
    from (select *, date_diff('day', before_at, after_at) as days from neighbouring_runs)
    group by incident_id
    having min(days) >= analysis.long_gap_days()
),

of_upstreams as (
    select
        incident_id,
        if(count(sha) = 0, 'unknown', 'dependency') as cause,
        if(min(slowed_in) is null, 'possible', 'decisive') as weight,
        format(
            case
                when count(sha) = 0 then 'What {0} gained between the runs is not known.'
                when weight = 'possible' then '{0} gained {1} between the runs that could matter.'
                else '{0} itself got slower in the commits that it gained (incident {2}).'
            end,
            upstream, analysis.counted(count(sha), 'commit'), coalesce(min(slowed_in), 0)
        ) as statement
    from upstream_commits
    where could_matter
    group by incident_id, upstream
),

ranges as (
    select
        incident_id,
        bool_or(is_order_guessed) as is_order_guessed,
        count(*) filter (is_range_whole) as commits,
        count(*) filter (is_range_whole and has_known_files) as known
    from shifts
    left join range_commits using (incident_id)
    group by incident_id
),

touched as (
    select incident_id, list_sort(list_distinct(list(kind))) as kinds
    from changed_files
    group by incident_id
),

of_ranges as (
    select
        incident_id,
        known = commits and commits > 0 as is_last_resort,
        if(is_last_resort, 'environment', 'unknown') as cause,
        'possible' as weight,
        case
            when is_last_resort then format(
                'Nothing in the range could have done it: its {} {}.',
                if(commits = 1, 'one commit changes', commits || ' commits change'),
                analysis.only_touches(kinds)
            )
            when is_order_guessed then 'The commits in the range are not known.'
            when known > 0 then format(
                'What {} of the {} commits changed is not known.', commits - known, commits
            )
            else 'What changed in the range is not known.'
        end as statement
    from ranges
    left join touched using (incident_id)
    where not is_last_resort or incident_id not in (select incident_id from file_evidence)
),

found as (
    select incident_id, cause, 'proof' as weight, statement, true as is_bisection from proofs
    union all by name
    select incident_id, cause, weight, statement from recorded_facts where weight is not null
    union all by name from reruns
    union all by name from of_gaps
    union all by name from of_upstreams
    union all by name
    select incident_id, cause, weight, statement from file_evidence
    union all by name from of_ranges
)

select
    incident_id, cause, weight, statement,
    weight != 'against' as is_for,
    weight in ('proof', 'decisive', 'against') as is_decisive,
    row_number() over (
        partition by incident_id
        order by
            list_position(['proof', 'against', 'decisive', 'possible', 'unlinked'], weight),
            is_bisection, cause != 'code', cause, statement
    )::integer as rank
from (
    from found
    qualify is_last_resort is not true
        or bool_and(cause = 'environment') over (partition by incident_id)
)
