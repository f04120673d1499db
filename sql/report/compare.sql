-- One row per project, with all that comparing any two of its commits looks up, as JSON. A test's
-- change depends only on the two levels that it stood on, so it is worked out for each pair of
-- them.
with recent as (
    -- The pairs grow as the square.
    from stretches qualify max(stretch) over (partition by series_key) - stretch < 40
),

pairs as materialized (
    select
        series_key,
        earlier.stretch as before_stretch,
        later.stretch as after_stretch,
        earlier.side as old,
        later.side as new
    from recent as earlier
    inner join recent as later using (series_key)
    where earlier.stretch <= later.stretch
),

changes as (
    select
        series_key,
        -- Bare lists keep the file small.
        list(
            json_array(
                before_stretch, after_stretch, change_pct,
                rise_pct(value_before, value_after, higher_is_better), low_pct, high_pct, verdict
            )
            order by before_stretch, after_stretch
        ) as changes,
        bool_or(is_noise_assumed) as is_noise_assumed
    from analysis.compare_levels('pairs')
    inner join (select series_key, higher_is_better from analysis.series) using (series_key)
    group by series_key
),

tests as (
    select
        project,
        runner,
        environment,
        list(
            struct_pack(test_id, metric, is_noise_assumed, levels, changes)
            order by test_id, metric, series_key
        ) as tests
    from (
        select
            series_key, project, runner, environment, test_id, metric,
            list([first_order, last_order, side.value] order by stretch) as levels
        from stretches
        group by all
    )
    inner join changes using (series_key)
    group by all
),

measured as (
    select
        project,
        runner,
        environment,
        list_sort(list(commit_order)) as orders,
        list_sort(
            list(struct_pack(commit_order, description)) filter (description is not null)
        ) as host_changes
    from (select runner_key, position, commit_order from analysis.measured_commits where branch is null)
    inner join store.runners using (runner_key)
    left join analysis.host_changes() using (runner_key, position)
    group by all
),

nearest as (
    select
        project,
        runner,
        environment,
        list_sort(list(struct_pack(ref, commit_order, distance, is_exact))) as stand_ins
    from stand_ins
    group by all
),

lanes as (
    select
        project,
        list(
            struct_pack(runner, environment, orders, host_changes, stand_ins, tests)
            order by runner, environment
        ) as lanes
    from measured
    inner join tests using (project, runner, environment)
    left join nearest using (project, runner, environment)
    group by project
),

named as (
    select
        project,
        list(struct_pack(ref, commit_order) order by tags.age) as tags,
        list(ref order by releases.age) filter (releases.age <= 2) as latest_releases
    from tags
    semi join stand_ins using (project, ref)
    left join releases using (project, ref)
    group by project
)

select project, to_json(struct_pack(tags, latest_releases, lanes)) as payload
from lanes
left join named using (project)
order by project
