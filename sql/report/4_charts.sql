-- What the report's charts draw.

-- One row per series of main. Bare lists of points keep the bulk of the report small.
create temp view page_trends as
select
    project, test_id, metric, runner, environment,
    list_sort(list([commit_order, analysis.six_digits(value), adjusted_value, level])) as points,
    -- The band comes from the very points that are drawn, so it holds the share that it says.
    ceil(1000 * quantile_disc(
        if(is_noise_assumed, null, abs(adjusted_value / nullif(level, 0) - 1)), 0.9
    )) / 10 as band_pct
from v1.trends
group by all
order by runner, environment;

-- One row per result of a pull request that has a place on a chart.
create temp view page_diamonds as
select
    project, test_id, metric, runner, environment, commit_order, pr, level_before, level_after,
    change_pct, state, incident_id
from page_results
where level_after is not null and commit_order is not null
order by all;

-- One row per runner, with its heat map. A cell is a measurement against the best level that its
-- test has reached since the last annotation, so that a regression stays in sight until it is
-- fixed, and an improvement does not colour all that follows it.
create temp view page_heat as
with annotations as (
    select distinct project, runner, commit_order from v1.triage where decision = 'annotate'
),

compared as (
    select
        project, runner, environment, test_id, metric, commit_order,
        round(analysis.change_pct(
            if(higher_is_better, max(level) over so_far, min(level) over so_far),
            value, higher_is_better
        ), 1) as change_pct
    from v1.trends
    asof left join annotations using (project, runner, commit_order)
    window so_far as (
        partition by project, runner, environment, test_id, metric, annotations.commit_order
        order by commit_order rows unbounded preceding
    )
),

-- Every test gets a cell at every commit: NULL where it did not run.
strips as (
    select
        project, runner, environment, test_id, metric,
        list(commit_order order by commit_order) as orders,
        list(change_pct order by commit_order) as cells,
        sum(least(change_pct, 0)::decimal(18, 1)) as loss
    from (select distinct project, runner, environment, test_id, metric from compared)
    inner join (select distinct project, runner, environment, commit_order from compared)
        using (project, runner, environment)
    left join compared using (project, runner, environment, test_id, metric, commit_order)
    group by all
)

select
    project, runner, environment, orders,
    list_sort(list(struct_pack(test_id, metric, loss, cells))) as tests
from strips
group by all;

-- A positive whole number as parameters spell it: 1000, 1_000, 1e3, 1k, 1kB or 1KiB. Else NULL.
create temp macro size_of(text) as case
    when regexp_full_match(text, '(?i)[1-9][\d_]{0,17}(e\d\d?|[kmg]i?)?b?') then
        try_cast(regexp_extract(replace(text, '_', ''), '(?i)^\d+(e\d+)?') as double)
        * if(text ilike '%i%', 1024, 1000)
        ** coalesce(list_position(['k', 'm', 'g'], regexp_extract(lower(text), '[kmg]')), 0)
end;

-- One row per curve: the latest levels of the tests on one runner that differ in a size alone.
create temp view page_curves as
with tests as (
    select distinct on (project, test_id)
        project, test_id, family,
        coalesce(map_values(named_params), param_values) as settings,
        map_keys(named_params) as names
    from analysis.tests
    order by project, test_id, named_params is null, settings, names
),

sized as (
    select
        project, family, metric, runner, environment, test_id, last_sha, place,
        -- A rate becomes a time, so that a curve that rises always costs more.
        if(summary.unit = 'ops/s', 's', summary.unit) as unit,
        if(summary.unit = 'ops/s', 1 / level, level) as cost,
        names[place] as parameter,
        size_of(settings[place]) as size,
        array_to_string(
            [concat_ws('=', names[i], setting) for setting, i in settings if i != place], ', '
        ) as variant
    from v1.trend_summary as summary
    inner join (select *, generate_subscripts(settings, 1) as place from tests)
        using (project, test_id)
    where level > 0 and size is not null
        and not regexp_matches(coalesce(parameter, ''), '(?i)seed|version|(^|_)id$')
)

-- Levels that were last measured at different commits are not of one program. Three values that
-- span a factor of four, and do not merely count up, tell a size from an index or an exponent.
select
    project, family, metric, runner, environment, unit, place, parameter, variant,
    list_sort(list(struct_pack(size, cost, test_id))) as points,
    -- Fixed costs flatten the small end, so only the two largest sizes count.
    round(ln(points[-1].cost / points[-2].cost) / ln(points[-1].size / points[-2].size), 1) + 0
        as exponent
from sized
group by project, family, metric, runner, environment, unit, place, parameter, variant, last_sha
having
    count(*) >= 3 and count(distinct size) = count(*)
    and max(size) >= 4 * min(size) and max(size) - min(size) >= count(*)
order by all;
