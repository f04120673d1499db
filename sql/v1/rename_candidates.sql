-- One row per likely renaming: a test that ends where a similar one begins. These are suggestions
-- for the alias command, and are never applied by themselves.
with ends as materialized (
    select
        series_key, runner_key, project, runner, test_id, family, metric, unit,
        points, first_position, last_position, first_level, last_level,
        -- Without what every test's name has, and so says nothing of likeness.
        regexp_replace(lower(analysis.short_id(test_id)), '^(test|bench(mark)?|time|bm)_?', '')
            as name,
        test_id[length(analysis.folders(test_id)) + 1:] as file_id
    from analysis.summaries
    inner join analysis.series using (series_key, runner_key)
    where branch is null
),

-- A test may begin up to three commits after the gap. One that came and went at one commit has no
-- history to keep: its name changes with every run.
sides as (
    from (
        select *, last_position as gap, false as is_new from ends
        where points > 1 or first_position = 1
        union all
        select *, first_position - unnest([1, 2, 3]), true from ends
    )
    window gap_sides as (partition by runner_key, metric, unit, gap)
    qualify bool_or(is_new) over gap_sides and bool_or(not is_new) over gap_sides
),

-- Comparing every old name with every new one would grow with the square. Alike names share their
-- start or their end, so an old name meets only the new ones near it, sorted from either.
neighbours as (
    select
        series_key,
        list(series_key) filter (is_new) over (
            partition by runner_key, metric, unit, gap, is_from_end
            order by case when is_from_end then reverse(name) else name end, file_id, test_id
            rows between 24 preceding and 24 following
        ) as new_keys
    from sides, (values (false), (true)) as orders (is_from_end)
    qualify not is_new
),

pairs as materialized (
    select
        old.runner_key, old.project, old.runner, old.family, old.last_position, new.first_position,
        old.test_id as old_test_id,
        new.test_id as new_test_id,
        new.first_level - old.last_level as shift,
        case
            when old.name = new.name then 1
            when analysis.function_name(old.name) = analysis.function_name(new.name)
                then 0.9 + 0.1 * jaro_similarity(old.name, new.name)
            else 0.9 * jaro_winkler_similarity(old.name, new.name)
        end as name_likeness,
        -- A test that gains parameters usually did what it now does with all of them switched off.
        old.file_id = new.file_id or regexp_full_match(
            replace(new.name, rtrim(old.name, ']'), ''), '([\[-](false|none|default|off|0))+\]'
        ) as is_likeliest
    from (select distinct series_key, unnest(new_keys) as new_key from neighbours)
    inner join ends as old using (series_key)
    inner join ends as new on new_key = new.series_key
    where name_likeness >= 0.72
),

-- How the tests that carried on moved across each gap, as they do when the hardware changes too.
family_shifts as materialized (
    select
        gaps.runner_key, gaps.last_position, gaps.first_position, family,
        median(later.level - earlier.level) as family_shift
    from (select distinct runner_key, last_position, first_position from pairs) as gaps
    inner join analysis.segments as earlier using (runner_key)
    inner join analysis.segments as later using (series_key)
    inner join ends using (series_key)
    where
        gaps.last_position between earlier.first_position and earlier.last_position
        and gaps.first_position between later.first_position and later.last_position
    group by all
),

suite_shifts as (
    select runner_key, last_position, first_position, median(family_shift) as suite_shift
    from family_shifts
    group by all
),

-- The level is judged against the test's siblings or, if none carried on, against the suite. One
-- that is twice as high costs as much of the score as a mere move adds to it.
scored as (
    select
        pairs.project, old_test_id, new_test_id,
        list_sort(list(distinct pairs.runner)) as runners,
        arg_min(commit_sha, commit_order) as commit_sha,
        any_value(name_likeness) as likeness,
        median(shift - coalesce(family_shift, suite_shift, 0)) as own_shift,
        likeness + 0.2 * any_value(is_likeliest)::integer - 0.3 * abs(own_shift) as score
    from pairs
    left join family_shifts using (runner_key, last_position, first_position, family)
    left join suite_shifts using (runner_key, last_position, first_position)
    inner join analysis.measured_commits as measured
        on pairs.runner_key = measured.runner_key and first_position = position
    group by pairs.project, old_test_id, new_test_id
)

select
    project, old_test_id, new_test_id,
    (row_number() over choices)::integer as rank,
    runners, commit_sha,
    round(likeness, 2) as name_likeness,
    analysis.pct(own_shift) as change_pct
from scored
where score >= 0.65
window choices as (partition by project, old_test_id order by round(score, 6) desc, new_test_id)
qualify rank <= 3
order by project, old_test_id, rank
