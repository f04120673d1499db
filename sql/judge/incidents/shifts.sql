-- One row per change that wants a cause: an incident or, under a negative id, the tests that got
-- faster at one commit. It says where the change is, which series it `moves` and how far.
-- kept
-- needs findings
with moves as (
    from members where is_counted
    union all by name
    select
        *, -dense_rank() over (order by project, commit_order, is_suite_wide)::integer as incident_id
    from findings
    where size > 0 and is_confirmed and not is_muted and branch is null
),

ranked as (
    select
        *,
        row_number() over (partition by incident_id, test_id order by abs(change_pct) desc) = 1
            as is_largest_of_test
    from moves
    left join (select series_key, position, min(pr) as pr from culprits group by all)
        using (series_key, position)
)

select
    incident_id,
    -- A gain has no anchor. Where runners or tests skipped commits, the narrowest range holds.
    unnest(arg_min(
        struct_pack(
            project, runner_key, step_position, anchor_runner := runner, commit_sha, previous_sha,
            commit_order, previous_order, commit_title, measured_at, committed_at, is_suite_wide,
            is_order_guessed, is_muted, is_recovered := is_over
        ),
        (is_anchor is not true, -previous_order, series_key)
    )),
    list(struct_pack(
        series_key, runner_key, test_id, position, previous_position, step_position,
        way := sign(level_after - level_before), midpoint := level_before / 2 + level_after / 2
    )) as moves,
    list(test_id order by abs(change_pct) desc, test_id) filter (is_largest_of_test) as test_ids,
    count(*) filter (is_largest_of_test)::integer as tests,
    list_sort(list_distinct(list(runner))) as runners,
    arg_min(verdict, analysis.severity(verdict)) as verdict,
    arg_max(change_pct, abs(change_pct)) as largest_change_pct,
    round(median(change_pct), 2) as typical_change_pct,
    bool_or(is_confirmed) as is_confirmed,
    -- For each pull request, the drops that its own run showed.
    histogram(pr) as drops_shown_by
from ranked
group by incident_id
