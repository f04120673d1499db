-- One row per series, with the thresholds that apply to it.
-- kept
with named as (
    select
        series_key, lane_key, project, runner, environment, test_id, metric, unit, higher_is_better
    from tests
    inner join store.lanes using (lane_key)
    where test_key = series_key
),

rules as (
    select
        series_key,
        arg_max(min_change_pct, position) as min_change_pct,
        arg_max(confidence_sigma, position) as confidence_sigma,
        arg_max(confirm_runs, position) as confirm_runs
    from named
    cross join store.settings
    where
        analysis.glob_matches(named.project, coalesce(settings.project, '*'))
        and analysis.test_matches(test_id, coalesce(settings.tests, ''))
    group by series_key
),

muted as (
    select distinct series_key
    from named
    cross join store.mutes
    where
        named.project = coalesce(mutes.project, named.project)
        and analysis.test_matches(test_id, pattern)
)

select
    named.*,
    analysis.family(test_id) as family,
    if(higher_is_better, 1, -1) as direction,
    -- Only times and rates depend on how fast the host is.
    unit = 's' or ends_with(unit, '/s') as is_timed,
    coalesce(min_change_pct, analysis.default_min_change_pct()) as min_change_pct,
    coalesce(confidence_sigma, analysis.default_confidence_sigma()) as confidence_sigma,
    coalesce(confirm_runs, analysis.default_confirm_runs()) as confirm_runs,
    muted.series_key is not null as is_muted
from named
left join rules using (series_key)
left join muted using (series_key)
