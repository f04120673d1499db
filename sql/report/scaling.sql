-- One row per family and metric with a parameter that is a size, with its curves as JSON. A curve
-- is the latest levels of the tests that differ in that parameter alone, on one runner.
with tests as (
    select distinct on (series_key)
        series_key,
        coalesce(map_values(named_params), param_values) as settings,
        map_keys(named_params) as names
    from analysis.tests
    order by series_key, named_params is null, test_key
),

-- A rate becomes a time, so that a curve that rises always costs more.
levels as (
    select
        project, series.family, metric, runner, environment, test_id, last_sha, settings, names,
        if(summary.unit = 'ops/s', 's', summary.unit) as unit,
        if(summary.unit = 'ops/s', 1 / level, level) as cost,
        unnest(range(1, len(settings) + 1)) as place
    from v1.trend_summary as summary
    inner join analysis.series using (project, runner, environment, test_id, metric)
    inner join tests using (series_key)
    where level > 0 and branch is null
),

sized as (
    select
        *,
        names[place] as parameter,
        size_of(settings[place]) as size,
        array_to_string(
            list_filter(
                list_transform(settings, lambda setting, i: concat_ws('=', names[i], setting)),
                lambda setting, i: i != place
            ),
            ', '
        ) as variant
    from levels
    where size is not null
        and not regexp_matches(coalesce(names[place], ''), '(?i)seed|version|(^|_)id$')
),

-- Levels that were last measured at different commits are not of one program. Three values that
-- span a factor of four, and do not merely count up, tell a size from an index or an exponent.
curves as (
    select
        project, family, metric, runner, environment, unit, place, parameter, variant,
        list_sort(list(struct_pack(size, cost, test_id))) as points
    from sized
    group by project, family, metric, runner, environment, unit, place, parameter, variant, last_sha
    having
        count(*) >= 3 and count(distinct size) = count(*)
        and max(size) >= 4 * min(size) and max(size) - min(size) >= count(*)
)

select
    project,
    family,
    metric,
    to_json(list_sort(list(struct_pack(
        place, parameter, runner, environment, unit, variant, points,
        -- Fixed costs flatten the small end, so only the two largest sizes count.
        exponent := round(
            ln(points[-1].cost / points[-2].cost) / ln(points[-1].size / points[-2].size), 1
        ) + 0
    )))) as payload
from curves
group by project, family, metric
order by project, family, metric
