-- What the [[detection]] rules and the mutes say about tests, for the catalog and for the gate.

-- Only times and rates depend on how fast the host is.
create macro analysis.is_timed(unit) as unit = 's' or ends_with(unit, '/s');

-- A figure per second of running, or per run of a fixed time, rises as the code gets faster. It is
-- stored, but muted unless a rule gates it.
create macro analysis.follows_speed(metric) as regexp_matches(
    metric, '(^|[:.·])(gc\.(alloc\.rate|count|time|churn\.[^.]+)|compiler\.time\.\w+|safepoints\.[\w.]+)$'
    || '|^(iterations|rounds)$'
);

-- The statistics, steadiest first, that at least `needed` values have.
create macro analysis.given_statistics(needed, with_min, with_median, with_mean) as [
    name for name, place in ['min', 'median', 'mean']
    if [with_min, with_median, with_mean][place] >= greatest(needed, 1)
];

-- The statistic to judge by; NULL for the value as its source gives it. A rule for many tests must
-- not empty the history of one whose source lacks what it asks for.
create macro analysis.chosen_statistic(wanted, unit, everywhere, anywhere) as case
    when unit not in ('s', 'ops/s') then {statistic: null, has_mean_twin: false}
    when wanted in anywhere then {statistic: wanted, has_mean_twin: false}
    when everywhere[1] in ('min', 'median') then {statistic: everywhere[1], has_mean_twin: true}
    else {statistic: null, has_mean_twin: false}
end;

-- A result's value by that statistic, or NULL if its source does not give it.
create macro analysis.judged_value(statistic, unit, value, mean_s, median_s, min_s) as case
    when statistic is null or statistic = 'mean' and mean_s is null then value
    else case statistic when 'mean' then mean_s when 'median' then median_s else min_s end
        ** case unit when 's' then 1 when 'ops/s' then -1 end
end;

-- A limit in a series' unit. One on time also bounds operations per second, and the reverse.
create macro analysis.limit_in(unit, limit_value, limit_unit) as case
    when unit = coalesce(limit_unit, unit) then limit_value
    when [unit, limit_unit] in (['s', 'ops/s'], ['ops/s', 's']) then 1 / nullif(limit_value, 0)
end;

-- The rows of `tests`, which has project, test_id, metric and unit, each with its settings.
create macro analysis.with_settings(tests) as table
with names as materialized (
    select *, analysis.short_id(test_id) as short_id
    from (select distinct project, test_id, metric, unit from query_table(tests))
),

rules as materialized (
    select
        * exclude (project, tests, metric),
        analysis.glob_as_like(coalesce(project, '*')) as project_like,
        analysis.pattern_as_like(coalesce(settings.tests, '')) as test_like,
        analysis.glob_as_like(coalesce(metric, '*')) as metric_like
    from store.settings
),

-- For each setting the last rule that gives it wins.
ruled as (
    select
        project, test_id, metric, unit,
        arg_max(min_change_pct, position) as min_change_pct,
        arg_max(confidence_sigma, position) as confidence_sigma,
        arg_max(confirm_runs, position) as confirm_runs,
        arg_max(statistic, position) filter (unit in ('s', 'ops/s')) as statistic,
        arg_max(is_gated, position) as is_gated,
        arg_max(analysis.limit_in(unit, limit_value, limit_unit), position) as limit_value
    from names
    cross join rules
    where
        project like project_like escape '\'
        and metric like metric_like escape '\'
        and (test_id like test_like escape '\' or short_id like test_like escape '\')
    group by all
),

mutes as materialized (
    select
        project as muted_project,
        metric as muted_metric,
        analysis.pattern_as_like(pattern) as test_like,
        -- Looking for the pattern's longest plain part first rules out most pairs at little cost.
        list_max(list_transform(
            regexp_split_to_array(pattern, '[*?]'), lambda part: {size: len(part), part: part}
        )).part as plain_part
    from store.mutes
),

muted as (
    select distinct project, test_id, metric, unit
    from names
    cross join mutes
    where case when contains(test_id, plain_part) then
        project = coalesce(muted_project, project)
        and metric = coalesce(muted_metric, metric)
        and (test_id like test_like escape '\' or short_id like test_like escape '\')
    end
)

select
    given.*,
    coalesce(min_change_pct, analysis.default_min_change_pct()) as min_change_pct,
    coalesce(confidence_sigma, analysis.default_confidence_sigma()) as confidence_sigma,
    coalesce(confirm_runs, analysis.default_confirm_runs()) as confirm_runs,
    muted.test_id is not null or analysis.follows_speed(metric)
    and is_gated is not true as is_muted,
    statistic,
    coalesce(is_gated, true) as is_gated,
    limit_value
from query_table(tests) as given
left join ruled using (project, test_id, metric, unit)
left join muted using (project, test_id, metric, unit);
