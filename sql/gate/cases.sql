-- One row per test and metric of a head, with its settings. $accept lists intended slowdowns.
create temp table cases as
with measured as (
    select
        head_key, test_id, metric, unit,
        min(series_key) as series_key,
        bool_or(is_borrowed) as is_borrowed,
        bool_and(higher_is_better) as higher_is_better,
        if(count(value) filter (not is_baseline) = 0, min(status) filter (not is_baseline), null)
            as status,
        -- The statistics that every run gives, for a test whose history does not choose.
        [
            if(count(mean_s) = count(value), 'mean', null),
            if(count(median_s) = count(value), 'median', null),
            if(count(min_s) = count(value), 'min', null)
        ] as given_statistics
    from submitted
    group by all
    having not bool_and(is_baseline)
),

-- Rules and mutes know a test by the id of its series.
named as (
    select
        measured.* exclude (test_id),
        measured.test_id as given_id,
        heads.project,
        coalesce(series.test_id, measured.test_id) as test_id,
        series.statistic as series_statistic
    from measured
    inner join heads using (head_key)
    left join analysis.series using (series_key)
),

-- A pattern is for one metric if it ends in @METRIC.
accepted as (
    select given_id, test_id, metric, list(pattern) as accepted_by
    from (select distinct given_id, test_id, metric from named)
    cross join unnest($accept::varchar[]) as patterns (pattern)
    cross join (select regexp_replace(pattern, '(?s)@[^@]*$', '') as tests)
    where
        analysis.test_matches(given_id, pattern)
        or analysis.test_matches(test_id, pattern)
        or (
            pattern = tests || '@' || metric
            and (analysis.test_matches(given_id, tests) or analysis.test_matches(test_id, tests))
        )
    group by all
)

select
    row_number() over (order by head_key, given_id, metric, unit)::integer as case_key,
    head_key,
    series_key,
    is_borrowed,
    given_id as test_id,
    metric,
    unit,
    higher_is_better,
    analysis.is_timed(unit) as is_timed,
    status,
    case
        when is_borrowed then null
        when series_key is not null then series_statistic
        when list_contains(given_statistics, statistic) then statistic
    end as statistic,
    min_change_pct,
    -ln(greatest(1 - min_change_pct / 100, 1e-9)) as min_size,
    confidence_sigma,
    is_muted or not is_gated as is_muted,
    accepted_by,
    limit_value
from analysis.with_settings('named')
left join accepted using (given_id, test_id, metric)
