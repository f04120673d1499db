-- One row per change, in commits and units, with its verdict if it is a drop. Its commits bracket
-- every place at which it may lie. One that `is_held` stands only on an incident's record.
-- kept
with in_units as (
    select
        changes.* replace (
            analysis.unscore(level_before, scale) as level_before,
            analysis.unscore(level_after, scale) as level_after,
            analysis.unscore(latest_level, scale) as latest_level
        ),
        is_assumed
    from (from outcomes union all by name from held_drops) as changes
    inner join (select series_key, scale, is_assumed from analysis.noise) using (series_key)
)

select
    series_key,
    in_units.runner_key,
    series.project,
    series.runner,
    series.branch,
    environment,
    test_id,
    test_name,
    family,
    metric,
    unit,
    higher_is_better,
    is_muted,
    if(is_of_mean, 'mean', statistic) as statistic,
    is_of_mean,
    in_units.position as step_position,
    here.position,
    before.position as previous_position,
    here.commit_ref,
    before.commit_ref as previous_ref,
    here.commit_sha,
    before.commit_sha as previous_sha,
    here.commit_order,
    before.commit_order as previous_order,
    'pr_number' in (here.order_basis, before.order_basis) as is_order_guessed,
    here.measured_at,
    here.committed_at,
    here.commit_title,
    size,
    level_before,
    level_after,
    round(analysis.change_pct(level_before, level_after, higher_is_better), 2) as change_pct,
    round(analysis.change_pct(level_before, latest_level, higher_is_better), 2) as latest_pct,
    round(100 * spread, 2) as noise_pct,
    is_assumed as is_noise_assumed,
    round(sigma, 1) as sigma,
    points_before,
    points_after,
    lasted,
    confirm_runs,
    is_suite_wide,
    is_confirmed,
    recovered_position is not null as is_recovered,
    ends_brief_rise,
    recovery.commit_sha as recovered_sha,
    recovery.commit_ref as recovered_ref,
    case
        when size > 0 then null
        when ends_brief_rise then 'noisy'
        when is_suite_wide then 'suite_wide'
        when is_recovered then 'recovered'
        when is_confirmed then 'persistent'
        else 'unconfirmed'
    end as verdict,
    held_by is not null as is_held,
    coalesce(held_by, winner) as claimed_by
from in_units
inner join analysis.series using (series_key)
left join (select distinct series_key, position, winner from matches) as claims
    on in_units.series_key = claims.series_key and in_units.position = claims.position
inner join analysis.measured_commits as here
    on in_units.runner_key = here.runner_key and latest = here.position
inner join analysis.measured_commits as before
    on in_units.runner_key = before.runner_key and earliest - 1 = before.position
left join analysis.measured_commits as recovery
    on in_units.runner_key = recovery.runner_key and recovered_position = recovery.position
where not here.is_inherited
