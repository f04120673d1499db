-- One row per incident, with what was measured in words.
-- needs members
with totals as (
    select
        incident_id,
        median(latest_pct) filter (is_counted) as typical_latest_pct,
        list_unique(list(test_id) filter (is_counted and latest_pct >= 0)) as regained_tests,
        median(noise_pct) filter (is_counted and not is_noise_assumed) as noise_pct,
        max(lasted) filter (is_counted) as lasted,
        min(confirm_runs) filter (is_counted) as confirm_runs,
        bool_and(is_held) filter (is_counted) as is_held,
        bool_and(is_of_mean) filter (is_counted) as is_of_mean,
        nullif(count(*) filter (is_recovered and not is_over), 0) as recovered_drops,
        nullif(count(*) filter (is_over and not is_recovered), 0) as lingering_drops
    from members
    group by incident_id
),

suites as (
    select
        incident_id,
        count(distinct series.test_id) as suite_size,
        count(distinct series.test_id) filter (size < 0) as slower,
        count(distinct series.test_id) filter (size > 0) as faster
    from (from shifts where is_suite_wide)
    inner join analysis.summaries using (runner_key)
    inner join analysis.series using (series_key)
    left join findings using (series_key, step_position, is_suite_wide)
    where step_position between first_position + 1 and last_position
    group by incident_id
),

-- A noisy runner may show no change without showing that every test stayed put.
other_runners as (
    select
        incident_id,
        runner,
        if(
            count(*) filter (is_unmoved) = any_value(len(moves)),
            runner || ' did not move.',
            format('No change was found on {}.', runner)
        ) as finding
    from unmoved_runners
    inner join shifts using (incident_id)
    where runner not in runners
    group by incident_id, runner
    having count(*) filter (is_unmoved) > any_value(len(moves)) / 2 and not bool_or(is_changed)
)

select
    incident_id,
    concat_ws(
        ' ',
        format(
            '{} {}got {:.0f}% worse{}.', analysis.counted(tests, 'test'),
            if(len(moves) > 1, 'typically ', ''), -typical_change_pct, analysis.on_runners(runners)
        ),
        analysis.noise_in_words(noise_pct, noise_pct is null),
        format(
            '{} of the suite moved at this commit{}: {} slower and {} faster, of {}.',
            if(slower + faster > suite_size / 2, 'Most', 'Part'),
            if(len(runners) > 1, ' on ' || anchor_runner, ''),
            slower, faster, analysis.counted(suite_size, 'test')
        ),
        if(is_of_mean, 'It shows only in the mean.', null),
        case
            when is_recovered then 'It is back at the old level.'
            when regained_tests > 0 then format(
                'It was first seen {} ago. {} now at or above the old level.',
                analysis.counted(lasted, 'commit'),
                if(regained_tests = 1, '1 test is', regained_tests || ' tests are')
            )
            else analysis.duration(lasted, is_confirmed, confirm_runs)
        end,
        -- Once a fifth of a loss has been won back, its size alone would mislead.
        case when not is_recovered and typical_latest_pct > 0.8 * typical_change_pct
            then format('With later changes it stands at {:+.0f}%.', typical_latest_pct)
        end,
        if(is_held, 'The evidence has weakened since it was confirmed.', null),
        analysis.counted(lingering_drops, 'other drop') || ' did not come back.',
        analysis.counted(recovered_drops, 'other drop') || ' at this commit recovered.',
        elsewhere,
        if(is_order_guessed, 'The order of commits is guessed from pull request numbers.', null)
    ) as reason
from shifts
inner join totals using (incident_id)
left join suites using (incident_id)
left join (
    select incident_id, string_agg(finding, ' ' order by runner) as elsewhere
    from other_runners
    group by incident_id
) using (incident_id)
