-- One row per change that is no part of a drift, in words and commits, with its verdict if a drop.
-- kept
with steps as (
    select
        *,
        sum(size) over series as total,
        sum(if(is_suite_wide, 0, size)) over series as own_total,
        -- What is left of a drop must be small, or within the uncertainty of its size.
        -size * analysis.clamp(3 / strength, 0.25, 0.5) as tolerance,
        coalesce(lag(size) over series > -size - tolerance, false) as follows_rise
    from analysis.changes
    where not is_gradual
    window series as (partition by series_key order by position)
),

-- A drop has recovered once the level is back, or would be but for slower hardware.
recoveries as (
    select steps.series_key, steps.position, min(later.position) as recovered_position
    from steps
    inner join steps as later on steps.series_key = later.series_key and later.position > steps.position
    where
        steps.size < 0
        and steps.size + greatest(
            later.total - steps.total, if(steps.is_suite_wide, null, later.own_total - steps.own_total)
        ) >= -steps.tolerance
    group by all
),

-- The commits from a change to its recovery, or else to the end of the history.
lasted as (
    select steps.series_key, steps.position, recovered_position, sum(points)::integer as lasted
    from steps
    left join recoveries using (series_key, position)
    inner join analysis.segments
        on
            steps.series_key = segments.series_key
            and first_position >= steps.position
            and first_position < coalesce(recovered_position, analysis.beyond())
    group by all
)

select
    series_key,
    steps.lane_key,
    series.project,
    series.runner,
    environment,
    test_id,
    metric,
    unit,
    higher_is_better,
    is_muted,
    steps.position,
    previous_position,
    here.commit_ref,
    before.commit_ref as previous_ref,
    here.commit_sha,
    before.commit_sha as previous_sha,
    here.commit_order,
    before.commit_order as previous_order,
    'pr_number' in (here.order_basis, before.order_basis) as is_order_guessed,
    here.measured_at,
    here.commit_title,
    size,
    analysis.unscore(level_before, scale) as level_before,
    analysis.unscore(level_after, scale) as level_after,
    round(analysis.change_pct(
        analysis.unscore(steps.level_before, scale), analysis.unscore(steps.level_after, scale), higher_is_better
    ), 2) as change_pct,
    round(100 * noise, 2) as noise_pct,
    round(strength, 1) as sigma,
    points_before,
    points_after,
    lasted,
    confirm_runs,
    is_suite_wide,
    lasted >= confirm_runs and not is_upheaval as is_confirmed,
    recovered_position is not null as is_recovered,
    size < 0 and follows_rise and points_before < 2 * confirm_runs as ends_brief_rise,
    recovery.commit_sha as recovered_sha,
    recovery.commit_ref as recovered_ref,
    case
        when size > 0 then null
        when ends_brief_rise then 'noisy'
        when is_suite_wide then 'suite_wide'
        when is_recovered then if(is_confirmed, 'recovered', 'noisy')
        when is_confirmed then 'persistent'
        else 'unconfirmed'
    end as verdict
from steps
inner join lasted using (series_key, position)
inner join analysis.series using (series_key)
inner join analysis.noise using (series_key)
inner join analysis.slots as here on steps.lane_key = here.lane_key and steps.position = here.position
inner join analysis.slots as before on steps.lane_key = before.lane_key and previous_position = before.position
left join analysis.slots as recovery on steps.lane_key = recovery.lane_key and recovered_position = recovery.position
