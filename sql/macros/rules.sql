-- What the [[detection]] rules and the mutes say about tests, for the catalog and for the gate.

-- Only times and rates depend on how fast the host is.
create macro analysis.is_timed(unit) as unit = 's' or ends_with(unit, '/s');

-- A count per second of running, or per run of a fixed time, rises as the code gets faster. It is
-- stored, but muted unless a rule gates it.
create macro analysis.follows_speed(metric) as regexp_matches(
    metric,
    '(^|[:.·])(gc\.(alloc\.rate|count|time|churn\.[^.]+)|compiler\.time\.\w+|safepoints\.[\w.]+)$'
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
    select distinct project, test_id, metric, unit, analysis.short_id(test_id) as short_id
    from query_table(tests)
),

rules as materialized (
    select
        * exclude (project, pattern, metric),
        analysis.glob_as_like(coalesce(project, '*')) as project_like,
        analysis.pattern_as_like(pattern) as test_like,
        analysis.glob_as_like(coalesce(metric, '*')) as metric_like,
        list_max([{size: len(text), text: text} for text in string_split_regex(pattern, '[*?]')])
            as longest_plain_part
    from (
        select * exclude (tests), coalesce(settings.tests, '') as pattern from store.settings
        union all by name
        select project, pattern, metric, true as is_mute from store.mutes
    )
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
        arg_max(analysis.limit_in(unit, limit_value, limit_unit), position) as limit_value,
        bool_or(is_mute) as has_mute
    from names
    cross join rules
    -- Looking for the plain part first rules out most pairs at little cost.
    where case when contains(test_id, longest_plain_part.text) then
        project like project_like escape '\'
        and metric like metric_like escape '\'
        and (test_id like test_like escape '\' or short_id like test_like escape '\')
    end
    group by all
)

select
    given.*,
    coalesce(min_change_pct, analysis.default_min_change_pct()) as min_change_pct,
    coalesce(confidence_sigma, analysis.default_confidence_sigma()) as confidence_sigma,
    coalesce(confirm_runs, analysis.default_confirm_runs()) as confirm_runs,
    coalesce(has_mute, analysis.follows_speed(metric) and is_gated is not true) as is_muted,
    statistic,
    coalesce(is_gated, true) as is_gated,
    limit_value
from query_table(tests) as given
left join ruled using (project, test_id, metric, unit);
