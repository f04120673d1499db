-- One row per likely renaming: a test that ends where a similar one begins. These are suggestions
-- for the alias command, and are never applied by themselves.
with ends as materialized (
    select
        series_key,
        runner_key,
        project,
        runner,
        test_id,
        family,
        metric,
        unit,
        points,
        first_position,
        last_position,
        first_level,
        last_level
    from analysis.summaries
    inner join analysis.series using (series_key, runner_key)
    where branch is null
),

-- A test that came and went at one commit has no history to keep: its name changes with every run.
ended as materialized (
    from ends where points > 1 or first_position = 1
),

-- One row per test that ends at a position, or begins within three commits after it.
sides as materialized (
    select
        *,
        -- Without what every test's name has, and so says nothing of likeness.
        regexp_replace(lower(analysis.short_id(test_id)), '^(test|bench(mark)?|time|bm)_?', '')
            as name,
        analysis.family(name) as function_name,
        analysis.without_folders(test_id) as file_id
    from (
        select *, last_position as gap, false as is_new from ended
        union all
        select begun.*, true
        from (select *, first_position - unnest([1, 2, 3]) as gap from ends) as begun
        semi join ended on begun.runner_key = ended.runner_key and gap = ended.last_position
    )
    window gap_sides as (partition by runner_key, metric, unit, gap)
    qualify bool_or(is_new) over gap_sides
),

-- Comparing every old name with every new one would grow with the square. Alike names share their
-- start or their end, so an old name meets only the new ones near it, sorted from either.
sorted as materialized (
    select
        series_key, runner_key, metric, unit, gap, is_new, is_from_end,
        count(*) filter (is_new) over (
            partition by runner_key, metric, unit, gap, is_from_end
            order by
                case when is_from_end then reverse(name) else name end, file_id, is_new, test_id
            rows unbounded preceding
        ) as place
    from sides
    cross join (values (false), (true)) as orders (is_from_end)
),

neighbours as (
    select distinct gap, old.series_key as old_key, new.series_key as new_key
    from (
        select * replace (
            place + unnest(range(-analysis.rename_neighbours(), analysis.rename_neighbours())) + 1
            as place
        )
        from sorted
        where not is_new
    ) as old
    inner join (from sorted where is_new) as new
        using (runner_key, metric, unit, gap, is_from_end, place)
),

pairs as materialized (
    select
        old.runner_key,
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
            when old.function_name = new.function_name
                then 0.9 + 0.1 * jaro_similarity(old.name, new.name)
            else 0.9 * jaro_winkler_similarity(old.name, new.name)
        end as name_likeness,
        old.file_id = new.file_id as is_only_moved,
        -- A test that gains parameters usually did what it now does with all of them switched off.
        regexp_full_match(
            replace(new.name, rtrim(old.name, ']'), ''), '([\[-](false|none|default|off|0))+\]'
        ) as adds_only_defaults
    from neighbours
    inner join sides as old on old_key = old.series_key and not old.is_new
    inner join sides as new on new_key = new.series_key and neighbours.gap = new.gap
    where name_likeness >= analysis.least_name_likeness()
),

gaps as materialized (
    select distinct runner_key, last_position, first_position from pairs
),

levels as materialized (
    from (
        select
            series_key, runner_key, level,
            unnest(range(first_position, last_position + 1)) as position
        from analysis.segments
        semi join gaps using (runner_key)
    )
    semi join (
        select runner_key, unnest([last_position, first_position]) as position from gaps
    ) using (runner_key, position)
),

-- How the tests that carried on moved across each gap, as they do when the hardware changes too.
family_shifts as (
    select
        gaps.runner_key,
        gaps.last_position,
        gaps.first_position,
        family,
        median(later.level - earlier.level) as shift
    from gaps
    inner join levels as earlier
        on gaps.runner_key = earlier.runner_key and gaps.last_position = earlier.position
    inner join levels as later
        on earlier.series_key = later.series_key and gaps.first_position = later.position
    inner join analysis.series on earlier.series_key = series.series_key
    group by all
),

suite_shifts as (
    select runner_key, last_position, first_position, median(shift) as shift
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
        any_value(adds_only_defaults or is_only_moved) as is_likeliest,
        median(pairs.shift - coalesce(family_shifts.shift, suite_shifts.shift, 0)) as own_shift
    from pairs
    left join family_shifts using (runner_key, last_position, first_position, family)
    left join suite_shifts using (runner_key, last_position, first_position)
    inner join analysis.measured_commits on pairs.runner_key = measured_commits.runner_key and first_position = measured_commits.position
    group by pairs.project, old_test_id, new_test_id
),

scored as (
    select
        *,
        name_likeness + analysis.likeliest_rename_bonus() * is_likeliest::integer
        - analysis.rename_shift_cost() * abs(own_shift) as score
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
where score >= analysis.least_rename_score()
window choices as (partition by project, old_test_id order by round(score, 6) desc, new_test_id)
qualify rank <= 3
order by project, old_test_id, rank
