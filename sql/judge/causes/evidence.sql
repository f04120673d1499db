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

changed as (
    select
        incident_id,
        kind,
        list(distinct analysis.short_sha(sha) order by analysis.short_sha(sha)) as shas,
        list(distinct path order by path) as paths
    from incident_paths
    where is_felt
    group by incident_id, kind
),

of_paths as (
    select
        incident_id,
        if(kind = 'ci', 'environment', kind) as cause,
        -- The set-up reaches every test, so the two together leave little doubt.
        kind = 'ci' and is_suite_wide as is_decisive,
        format(
            '{} changed in {} ({})',
            case kind
                when 'code' then 'source'
                when 'benchmark' then 'the benchmark''s own code'
                when 'dependency' then 'a lock file or manifest'
                else 'the CI set-up'
            end,
            if(len(shas) = 1, shas[1], len(shas) || ' commits'),
            analysis.some_of(paths)
        ) as statement
    from changed
    inner join incident_sizes using (incident_id)
),

of_records as (
    select
        incident_id,
        cause,
        -- What changed on one runner does not explain a drop on another.
        is_lasting and count(distinct lane_key) filter (is_lasting) over (partition by incident_id, cause) = lanes as is_decisive,
        format(
            '{} changed from {} to {}{}{}',
            if(key = 'cpu', 'the CPU', key), value_before, value_after,
            analysis.on_runners([run_differences.runner]), if(is_lasting, '', ', as it often does')
        ) as statement
    from run_differences
    inner join flanks using (incident_id, lane_key)
    where cause = 'dependency' or cause = 'environment' and is_lasting
),

of_reruns as (
    select
        incident_id,
        'environment' as cause,
        turned_slow as is_for,
        true as is_decisive,
        if(
            turned_slow,
            format('{} was fast at first, and slow when measured again on {}', analysis.short_sha(commit_ref), slow_at::date),
            format('{} was still fast when measured again on {}, after the drop', analysis.short_sha(commit_ref), fast_at::date)
        ) as statement
    from reruns
),

felt_upstream as (
    select incident_id, upstream, upstream_commits.sha
    from upstream_commits
    left join changed_paths on upstream = project and upstream_commits.sha = changed_paths.sha
    group by all
    having coalesce(bool_or(is_felt and kind in ('code', 'dependency')), true)
),

of_upstream as (
    select
        incident_id,
        'dependency' as cause,
        false as is_decisive,
        format('{} gained {} between the runs that could matter', upstream, analysis.counted(count(*), 'commit')) as statement
    from felt_upstream
    group by incident_id, upstream
    union all
    select distinct
        felt_upstream.incident_id,
        'dependency',
        true,
        format(
            '{} itself got slower between the runs (incident {}, {:.0f}% at worst)',
            upstream, theirs.incident_id, worst_change_pct
        )
    from felt_upstream
    inner join incident_commits using (sha)
    inner join incident_sizes as theirs on incident_commits.incident_id = theirs.incident_id
    where theirs.project = upstream and is_confirmed and not is_suite_wide and not is_muted
),

of_circumstances as (
    select incident_id, 'environment' as cause, false as is_decisive, 'much of the suite moved at once, as on new hardware' as statement
    from incident_sizes
    where is_suite_wide
    union all
    select
        incident_id, 'environment', false,
        format('the runs on either side are {} days apart', min(date_diff('day', before_at, after_at)))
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
                then format('what {} of the {} commits changed is not known', unknown_commits, commits)
            else 'what changed in the range is not known'
        end as statement
    from incident_sizes
    left join ranges using (incident_id)
    where is_known is not true
),

found as (
    select *, true as is_for, 1 as precedence from of_records
    union all by name
    select *, 2 as precedence from of_reruns
    union all by name
    select *, true as is_for, 3 as precedence from of_upstream
    union all by name
    select *, true as is_for, if(cause = 'code', 0, 4) as precedence from of_paths
    union all by name
    select *, true as is_for, 6 as precedence from of_circumstances
    union all by name
    select *, true as is_for, 7 as precedence from of_gaps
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
        5 as precedence
    from ranges
    anti join changed using (incident_id)
    anti join (from found where cause = 'dependency') using (incident_id)
    where is_known
)

select
    * exclude (precedence),
    row_number() over (partition by incident_id order by is_decisive desc, precedence, cause, statement)::integer as rank
from (from found union all by name from by_elimination)
