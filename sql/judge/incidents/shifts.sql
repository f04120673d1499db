-- One row per change that wants a cause: an incident or, under a negative id, the tests that got
-- faster at one commit. It says where the change is, which series it `moves` and how far.
-- kept
-- needs findings
with gains as (
    select *, -dense_rank() over in_turn::integer as incident_id
    from findings
    where size > 0 and is_confirmed and not is_muted and branch is null
    window in_turn as (order by project, commit_order, is_suite_wide)
),

moves as materialized (
    from members where is_counted
    union all by name
    from gains
),

totals as (
    select
        incident_id,
        -- A gain has no anchor. Where runners or tests skipped commits, the narrowest range holds.
        unnest(arg_min(
            struct_pack(
                project, runner_key, step_position, anchor_runner := runner,
                commit_sha, previous_sha, commit_order, previous_order, is_order_guessed,
                commit_title, measured_at, committed_at,
                is_suite_wide, is_muted, is_recovered := is_over
            ),
            (is_anchor is not true, -previous_order, series_key)
        )),
        list(struct_pack(
            series_key, runner_key, test_id, position, previous_position, step_position,
            way := sign(level_after - level_before), midpoint := level_before / 2 + level_after / 2
        )) as moves,
        list_sort(list_distinct(list(runner))) as runners,
        arg_min(verdict, analysis.severity(verdict)) as verdict,
        arg_max(change_pct, abs(change_pct)) as largest_change_pct,
        round(median(change_pct), 2) as typical_change_pct,
        bool_or(is_confirmed) as is_confirmed,
        -- For each pull request, the drops that its own run showed.
        histogram(pr) as drops_shown_by
    from moves
    left join (select series_key, position, min(pr) as pr from culprits group by all)
        using (series_key, position)
    group by incident_id
),

ranked as (
    select incident_id, list(test_id order by largest desc, test_id) as test_ids
    from (select incident_id, test_id, max(abs(change_pct)) as largest from moves group by all)
    group by incident_id
)

select *, len(test_ids)::integer as tests
from totals
inner join ranked using (incident_id)
