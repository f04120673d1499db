-- One row per change that is no part of a drift, in commits and units, with its verdict if a drop.
with in_units as (
    select
        outcomes.* replace (
            analysis.unscore(level_before, scale) as level_before,
            analysis.unscore(level_after, scale) as level_after
        ),
        is_assumed
    from outcomes
    inner join (select series_key, scale, is_assumed from analysis.noise) using (series_key)
)

select
    series_key,
    in_units.lane_key,
    series.project,
    series.runner,
    environment,
    test_id,
    metric,
    unit,
    higher_is_better,
    is_muted,
    in_units.position,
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
    level_before,
    level_after,
    round(analysis.change_pct(level_before, level_after, higher_is_better), 2) as change_pct,
    if(abs(latest_size - size) < 1e-9, change_pct, analysis.pct(latest_size)) as latest_pct,
    round(100 * noise, 2) as noise_pct,
    is_assumed as is_noise_assumed,
    round(sigma, 1) as sigma,
    points_before,
    points_after,
    lasted,
    confirm_runs,
    is_suite_wide,
    lasted >= confirm_runs and not is_upheaval as is_confirmed,
    recovered_position is not null as is_recovered,
    undoes_rise and points_before < analysis.brief_rise() * confirm_runs as ends_brief_rise,
    recovery.commit_sha as recovered_sha,
    recovery.commit_ref as recovered_ref,
    case
        when size > 0 then null
        when ends_brief_rise then 'noisy'
        when is_suite_wide then 'suite_wide'
        when is_recovered then if(is_confirmed, 'recovered', 'noisy')
        when is_confirmed then 'persistent'
        else 'unconfirmed'
    end as verdict,
    family,
    test_name,
    series.branch,
    here.is_inherited
from in_units
inner join analysis.series using (series_key)
inner join analysis.slots as here
    on in_units.lane_key = here.lane_key and in_units.position = here.position
inner join analysis.slots as before
    on in_units.lane_key = before.lane_key and previous_position = before.position
left join analysis.slots as recovery
    on in_units.lane_key = recovery.lane_key and recovered_position = recovery.position
