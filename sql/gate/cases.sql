-- One row per test, metric and statistic of a candidate, with its settings and how it is to be
-- judged. That is settled by what was measured, never by what the values say: enough repeats of
-- both sides speak for themselves, and anything less leans on history where there is any.
with measured as (
    select
        candidate_key, test_id, metric, unit,
        min(series_key) as series_key,
        bool_or(is_borrowed) as is_borrowed,
        bool_and(higher_is_better) as higher_is_better,
        if(count(value) filter (not is_baseline) = 0, min(status) filter (not is_baseline), null)
            as status,
        least(
            count(value) filter (not is_baseline),
            greatest(count(value) filter (is_baseline), count(distinct baseline_value))
        ) >= analysis.shortest_streak() as has_repeats,
        analysis.given_statistics(
            count(value) + count(baseline_value),
            count(min_s) + count(baseline_min_s),
            count(median_s) + count(baseline_median_s),
            count(mean_s) + count(baseline_mean_s)
        ) as given
    from submitted
    group by all
    having not bool_and(is_baseline)
),

-- Rules and mutes know a test by the id of its series.
named as (
    select
        measured.* exclude (test_id),
        measured.test_id as given_id,
        candidates.project,
        coalesce(series.test_id, measured.test_id) as test_id,
        noise.spread as usual_spread,
        not has_repeats and noise.series_key is not null as uses_history,
        {
            statistic: if(is_borrowed, null, series.statistic),
            has_mean_twin: has_mean_twin and not is_borrowed
        } as of_series
    from measured
    inner join candidates using (candidate_key)
    left join analysis.series using (series_key)
    left join analysis.noise using (series_key)
),

-- A pattern is for one metric if it ends in @METRIC.
accepted as (
    select given_id, test_id, metric, list(pattern) as accepted_by
    from (select distinct given_id, test_id, metric from named)
    cross join (select unnest(accept) as pattern from options)
    cross join (select regexp_replace(pattern, '(?s)@[^@]*$', '') as tests)
    where
        analysis.test_matches(given_id, pattern)
        or analysis.test_matches(test_id, pattern)
        or (
            pattern = tests || '@' || metric
            and (analysis.test_matches(given_id, tests) or analysis.test_matches(test_id, tests))
        )
    group by all
),

chosen as (
    select
        *,
        row_number() over (order by candidate_key, given_id, metric, unit)::integer as result_key,
        if(uses_history, of_series, analysis.chosen_statistic(statistic, unit, given, given))
            as choice
    from analysis.with_settings('named')
    left join accepted using (given_id, test_id, metric)
)

select
    if(is_twin, -result_key, result_key) as case_key,
    candidate_key,
    if(is_twin, -series_key, series_key) as series_key,
    given_id as test_id,
    metric,
    unit,
    higher_is_better,
    analysis.is_timed(unit) as is_timed,
    status,
    if(is_twin, 'mean', choice.statistic) as statistic,
    uses_history,
    is_borrowed,
    usual_spread,
    min_change_pct,
    analysis.min_size(min_change_pct) as min_size,
    confidence_sigma,
    is_muted or not is_gated as is_muted,
    accepted_by,
    limit_value
from chosen
inner join (values (false), (true)) as kinds (is_twin) on choice.has_mean_twin or not is_twin
