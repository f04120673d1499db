-- One row per shift and fact that bears on its cause, by `weight`: a proof, a decisive fact, one
-- that makes a cause possible, or a mere remark.
-- kept
with bisected as (
    select
        incident_id,
        if(
            outcome = 'no_change', 'environment', coalesce(setup_cause, felt_files[1].cause, 'code')
        ) as cause,
        'proof' as weight,
        if(
            outcome = 'no_change',
            'measured again on one machine, the two ends of the range do not differ',
            format(
                'bisection found {}, {:+.1f}% against its parent', analysis.short_sha(commit_sha),
                change_pct
            )
        ) as statement
    from proofs
    left join (select *, sha as commit_sha from range_commits) using (incident_id, commit_sha)
),

-- Versions change often enough to meet a culprit by chance, so they prove nothing. What changed on
-- one runner does not explain a change on another.
recorded as (
    select
        incident_id,
        cause,
        case
            when not is_lasting or count(distinct runner_key) filter (is_lasting) over (
                partition by incident_id, cause
            ) < runners then 'possible'
            else if(key = 'cpu', 'proof', 'decisive')
        end as weight,
        format(
            '{} changed from {} to {}{}{}', if(key = 'cpu', 'the CPU', key), "old", "new",
            analysis.on_runners([runner]), if(is_lasting, '', ', as it often does')
        ) as statement
    from (
        select incident_id, runner_key, runner, runners, unnest(differences, recursive := true)
        from neighbouring_runs
    )
    where cause = 'dependency' or cause = 'environment' and is_lasting
    union all
    select
        incident_id, 'environment', if(rerun.has_turned, 'proof', 'against'),
        format(
            if(
                rerun.has_turned,
                '{} was at the old level at first, and at the new one when measured again on {}',
                '{} was still at the old level when measured again on {}, after the change'
            ),
            analysis.short_sha(rerun.commit_ref), rerun.on_day
        )
    from neighbouring_runs
    where rerun is not null
    union all
    select
        incident_id, 'environment', 'possible',
        format('the runs on either side are {} days apart', days)
    from (
        select incident_id, min(date_diff('day', before_at, after_at)) as days
        from neighbouring_runs group by all
    )
    where days >= analysis.long_gap_days()
),

of_upstreams as (
    select
        incident_id,
        if(count(sha) = 0, 'unknown', 'dependency') as cause,
        if(min(slowed) is null, 'possible', 'decisive') as weight,
        case
            when count(sha) = 0 then format(
                'what {} gained between the runs is not known', upstream
            )
            when min(slowed) is null then format(
                '{} gained {} between the runs that could matter', upstream,
                analysis.counted(count(distinct sha), 'commit')
            )
            else format(
                '{} itself got slower in the commits that it gained (incident {})', upstream,
                min(slowed)
            )
        end as statement
    from upstream_commits
    left join (
        select incident_id as slowed, range_commits.project as upstream, sha
        from range_commits
        semi join (from incident_sizes where is_confirmed and not (is_suite_wide or is_muted))
            using (incident_id)
    ) using (upstream, sha)
    where could_matter
    group by incident_id, upstream
),

-- In one commit, what sets up the machine or toolchain speaks for the rest. Source that is
-- outnumbered by other files adapts to them, and a manifest that is outnumbered by source serves
-- it.
natures as (
    select
        *,
        len([1 for each in felt_files if each.cause = 'code']) as sources,
        case
            when setup_cause is not null then file.cause = setup_cause
            when file.cause = 'benchmark' then true
            -- A manifest changes for too many other reasons to speak for source.
            when file.cause = 'code'
                then 2 * sources > len([
                    1 for each in felt_files
                    if each.cause != 'environment' and not analysis.is_manifest(each.path)
                ])
            else 2 * sources <= len(felt_files)
        end as is_telling
    from (select *, unnest(felt_files) as file from range_commits)
),

of_files as (
    select
        incident_id,
        file.cause,
        case
            when not bool_or(is_telling) then 'remark'
            when bool_or(setup_cause = file.cause and len(test_ids) > 1) then 'decisive'
            -- Nearly every commit changes source, and a lone test moves a little for many reasons.
            when file.cause = 'code' and not bool_or(
                len(test_ids) > 1 or largest_size > analysis.telling_size() or is_named_by_tests
                or reproduced > 0
            ) then 'unlinked'
            else 'possible'
        end as weight,
        format(
            '{} changed in {} ({}){}',
            case file.cause
                when 'code' then 'source'
                when 'benchmark' then 'the benchmark''s own code'
                when 'dependency' then 'a dependency or the toolchain'
                else 'the CI set-up'
            end,
            if(
                count(distinct sha) = 1, analysis.short_sha(min(sha)),
                count(distinct sha) || ' commits'
            ),
            coalesce(
                min(setup_change) filter (setup_cause = file.cause),
                analysis.some_of(list(distinct file.path order by file.path))
            ),
            if(weight = 'unlinked', ', but nothing links it to this one test', '')
        ) as statement
    from natures
    inner join shifts using (incident_id)
    group by incident_id, file.cause
),

of_ranges as (
    select
        incident_id,
        bool_and(is_range_whole and touches is not null) is true as is_known,
        if(is_known, 'environment', 'unknown') as cause,
        'possible' as weight,
        case
            when is_known then format(
                'nothing in the range could have done it: {} {}',
                if(
                    count(*) = 1, 'its one commit changes',
                    format('its {} commits change', count(*))
                ),
                analysis.only_touches(list_sort(list_distinct(flatten(list(touches)))))
            )
            when bool_or(is_order_guessed) then 'the commits in the range are not known'
            when bool_and(is_range_whole) and count(touches) > 0 then format(
                'what {} of the {} commits changed is not known', count(*) - count(touches),
                count(*)
            )
            else 'what changed in the range is not known'
        end as statement
    from shifts
    left join range_commits using (incident_id)
    group by incident_id
),

found as (
    from bisected
    union all by name from recorded
    union all by name from of_upstreams
    union all by name from of_files
)

select
    *,
    weight != 'against' as is_for,
    weight in ('proof', 'decisive', 'against') as is_decisive,
    row_number() over (
        partition by incident_id
        order by
            list_position(
                ['proof', 'against', 'decisive', 'possible', 'unlinked', 'remark'], weight
            ),
            not starts_with(statement, 'bisection'), cause != 'code', cause, statement
    )::integer as rank
from (
    from found
    union all by name
    select * exclude (is_known) from of_ranges
    where not is_known
        or incident_id not in (select incident_id from found where cause != 'environment')
        and incident_id not in (select incident_id from of_files)
)
