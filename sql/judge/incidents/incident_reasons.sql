-- One row per incident, with what was measured in words.
with suites as (
    select
        incident_id,
        count(distinct series.test_id) as suite_size,
        count(distinct series.test_id) filter (size < 0) as slower,
        count(distinct series.test_id) filter (size > 0) as faster
    from (from incident_sizes where is_suite_wide)
    inner join analysis.summaries using (runner_key)
    inner join analysis.series using (series_key)
    left join (from findings where is_suite_wide) using (series_key, step_position)
    where step_position between first_position + 1 and last_position
    group by incident_id
),

other_runners as (
    select
        incident_id,
        runner,
        count(*) filter (is_unmoved) as unmoved,
        bool_or(is_changed) as is_changed
    from unmoved_runners
    anti join members using (incident_id, runner)
    group by incident_id, runner
),

-- A noisy runner may show no change without showing that every test stayed put.
elsewhere as (
    select
        incident_id,
        string_agg(
            if(unmoved = drops, runner || ' did not move', 'no change was found on ' || runner),
            '; ' order by runner
        ) as elsewhere
    from other_runners
    inner join incident_sizes using (incident_id)
    where unmoved > drops / 2 and not is_changed
    group by incident_id
)

select
    incident_id,
    concat_ws(
        '; ',
        format(
            '{} {}{:.0f}% worse{}, {}',
            analysis.counted(tests, 'test'), if(drops > 1, 'typically ', ''),
            -typical_change_pct, analysis.on_runners(runners),
            analysis.against_noise(noise_pct, noise_pct is null)
        ),
        format(
            '{} moved at this commit{}: {} slower and {} faster, of {}',
            if(slower + faster > suite_size / 2, 'most of the suite', 'part of the suite'),
            if(len(runners) > 1, ' on ' || anchor_runner, ''),
            slower, faster, analysis.counted(suite_size, 'test')
        ),
        if(is_of_mean, 'it shows only in the mean', null),
        case
            when is_recovered then 'since back at the old level'
            when regained_tests > 0 then format(
                'first seen {} ago; {} of them now at or above the old level',
                analysis.counted(lasted, 'commit'), regained_tests
            )
            else analysis.duration(lasted, is_confirmed, confirm_runs)
        end,
        -- Once a fifth of a loss has been won back, its size alone would mislead.
        if(
            not is_recovered and typical_latest_pct > 0.8 * typical_change_pct,
            format('with later changes it stands at {:+.0f}%', typical_latest_pct),
            null
        ),
        if(is_held, 'the evidence has weakened since it was confirmed', null),
        analysis.counted(nullif(lingering_drops, 0), 'other drop') || ' did not come back',
        analysis.counted(nullif(recovered_drops, 0), 'other drop') || ' at this commit recovered',
        elsewhere,
        if(is_order_guessed, 'the order of commits is guessed from pull request numbers', null)
    ) as reason
from incident_sizes
left join suites using (incident_id)
left join elsewhere using (incident_id)
