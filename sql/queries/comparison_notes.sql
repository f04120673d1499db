-- One row per thing that a reader of the comparison between `ends` must know, in words.
with labelled as (
    select *, runner || if(environment = '', '', ' (' || environment || ')') as label from ends
),

sides as (
    select
        project, pair, side.ref, side.commit_ref, side.dated_at, side.basis, side.distance,
        side.bearing,
        analysis.listed(list(distinct side.runner order by side.runner)) as runner
    from (
        select project, pair, unnest([before, after]) as side
        from ends
        where analysis.are_comparable(before, after)
    )
    group by all
),

notes as (
    select
        project, pair, 1 as place, 0 as position,
        format(
            '{} did not measure {}, so the nearest measured commit stands in: {}{}',
            runner, analysis.short_sha(ref), analysis.short_sha(commit_ref),
            coalesce(', ' || analysis.counted(distance, 'commit') || ' ' || bearing, '')
        ) as note
    from sides
    where basis = 'nearest'
    union all
    select project, pair, 1, 0, format(
        '{} measured nothing by {}, so the nearest measured commit stands in: {}, of {}',
        runner, ref, analysis.short_sha(commit_ref), dated_at::date
    )
    from sides
    where basis = 'first'
    union all
    select project, pair, 2, 0, label || ' is left out, as ' || if(
        before is null or after is null,
        'only one side of the comparison was measured there',
        format(
            'the same measured commit, {}, is nearest to both', analysis.short_sha(after.commit_ref)
        )
    )
    from labelled
    where not analysis.are_comparable(before, after)
    union all
    select project, pair, 3, 0, format(
        '{} and {} are compared at different commits, {} and {}, so code may differ too',
        before.runner, after.runner,
        analysis.short_sha(before.commit_ref), analysis.short_sha(after.commit_ref)
    )
    from labelled
    where before.runner != after.runner and before.commit_ref != after.commit_ref
    union all
    select project, pair, 4, position, format(
        'on {} the comparison crosses {}, where {}',
        label, coalesce(analysis.short_sha(commit_sha), 'a commit'), description
    )
    from analysis.crossed_changes('ends')
    inner join labelled using (project, pair, runner, environment)
)

select project, pair, note from notes group by all order by min(place), min(position), note
