-- One row per likely renaming: a test that ends where a similar one begins. These are suggestions
-- for the alias command, and are never applied by themselves.
with ends as (
    select
        series_key,
        lane_key,
        project,
        runner,
        test_id,
        family,
        metric,
        unit,
        first_position,
        last_position,
        first_level,
        last_level,
        -- Without what every test's name has, and so says nothing of likeness.
        regexp_replace(lower(analysis.short_id(test_id)), '^(test|bench(mark)?|time|bm)_?', '') as name
    from analysis.summaries
    inner join analysis.series using (series_key, lane_key)
),

pairs as (
    select
        old.lane_key,
        old.project,
        old.runner,
        old.family,
        old.test_id as old_test_id,
        new.test_id as new_test_id,
        old.last_position,
        new.first_position,
        new.first_level - old.last_level as shift,
        case
            when old.name = new.name then 1
            when analysis.family(old.name) = analysis.family(new.name)
                then 0.9 + 0.1 * jaro_similarity(old.name, new.name)
            else 0.9 * jaro_winkler_similarity(old.name, new.name)
        end as name_likeness,
        -- A test that gains parameters usually did what it now does with all of them switched off.
        regexp_full_match(
            replace(new.name, rtrim(old.name, ']'), ''), '([\[-](false|none|default|off|0))+\]'
        ) as adds_only_defaults
    from ends as old
    inner join (from ends where first_position > 1) as new using (lane_key, metric, unit)
    where new.first_position - old.last_position between 1 and 3 and name_likeness >= 0.72
),

-- How the tests that carried on moved across each gap, as they do when the hardware changes too.
family_shifts as (
    select
        gaps.lane_key,
        gaps.last_position,
        gaps.first_position,
        family,
        median(later.level - earlier.level) as shift
    from (select distinct lane_key, last_position, first_position from pairs) as gaps
    inner join analysis.segments as earlier
        on
            gaps.lane_key = earlier.lane_key
            and gaps.last_position between earlier.first_position and earlier.last_position
    inner join analysis.segments as later
        on
            earlier.series_key = later.series_key
            and gaps.first_position between later.first_position and later.last_position
    inner join analysis.series on earlier.series_key = series.series_key
    group by all
),

suite_shifts as (
    select lane_key, last_position, first_position, median(shift) as shift
    from family_shifts
    group by all
),

-- The level is judged against the test's siblings or, if none carried on, against the suite.
compared as (
    select
        pairs.project,
        old_test_id,
        new_test_id,
        list_sort(list(distinct pairs.runner)) as runners,
        arg_min(commit_sha, commit_order) as commit_sha,
        any_value(name_likeness) as name_likeness,
        any_value(adds_only_defaults) as adds_only_defaults,
        median(pairs.shift - coalesce(family_shifts.shift, suite_shifts.shift, 0)) as own_shift
    from pairs
    left join family_shifts using (lane_key, last_position, first_position, family)
    left join suite_shifts using (lane_key, last_position, first_position)
    inner join analysis.slots on pairs.lane_key = slots.lane_key and first_position = slots.position
    group by pairs.project, old_test_id, new_test_id
),

-- A level twice or half as high costs about as much as a different name.
scored as (
    select *, name_likeness + 0.2 * adds_only_defaults::integer - 0.3 * abs(own_shift) as score
    from compared
)

select
    project,
    old_test_id,
    new_test_id,
    (row_number() over choices)::integer as rank,
    runners,
    commit_sha,
    round(name_likeness, 2) as name_likeness,
    analysis.pct(own_shift) as change_pct
from scored
where score >= 0.65
window choices as (partition by project, old_test_id order by round(score, 6) desc, new_test_id)
qualify rank <= 3
order by project, old_test_id, rank
