-- One row per drop of an incident and other runner that measured the same test on both sides of it,
-- and whether it stayed put there: no change was found either way, and its values show none.
-- kept
-- needs members inner join store.runners using (project) where members.runner != runners.runner
with twins as (
    select
        incident_id, members.series_key, members.position, series.runner,
        series.series_key as twin_key,
        before.position as before_position,
        after.position as after_position,
        -- Beside a large drop, a little more wobble than the smallest change is still no move.
        analysis.clamp(-change_pct / 3, min_change_pct, 2 * min_change_pct) as tolerance_pct
    from members
    inner join analysis.series using (project, test_id, metric)
    asof inner join analysis.measured_commits as before
        on series.runner_key = before.runner_key and previous_order >= before.commit_order
    asof inner join analysis.measured_commits as after
        on series.runner_key = after.runner_key and members.commit_order <= after.commit_order
    where is_counted and series.runner != members.runner and series.branch is null
),

compared as (
    select
        twins.*,
        median(value) filter (points.position <= before_position) as before,
        median(value) filter (points.position >= after_position) as after
    from twins
    inner join analysis.points on twin_key = points.series_key
    where
        points.position > before_position - analysis.nearby_commits()
        and points.position < after_position + analysis.nearby_commits()
    group by all
),

-- A level that restarts there cannot show whether it moved.
breaks as (
    select series_key as twin_key, step_position as break_position from findings
    union all
    select series_key, position from analysis.restarts inner join analysis.series using (runner_key)
)

select
    incident_id, series_key, position, runner,
    count(break_position) > 0 as is_changed,
    bool_and(abs(analysis.change_pct(before, after, true)) < tolerance_pct) and not is_changed
        as is_unmoved
from compared
left join breaks
    on compared.twin_key = breaks.twin_key
    and break_position between before_position and after_position + 1
where before is not null and after is not null
group by incident_id, series_key, position, runner
