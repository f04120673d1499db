-- One row per incident, with what was measured in words.
with other_runners as (
    select
        incident_id,
        runner,
        count(*) filter (is_unmoved) as unmoved,
        bool_or(is_changed) as is_changed
    from unmoved_runners
    semi join (from incident_members where is_counted) using (incident_id, series_key, position)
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
            '{} moved around this commit{}: {} slower and {} faster, of {}',
            if(slower + faster > suite_size / 2, 'most of the suite', 'part of the suite'),
            if(len(runners) > 1, ' on ' || anchor_runner, ''),
            slower, faster, analysis.counted(suite_size, 'test')
        ),
        if(
            is_suite_wide and worst_change_pct < second_worst_pct - analysis.outlier_gap_pct(),
            format(
                '{} lost {:.0f}%, far more than the rest',
                analysis.short_id(test_ids[1]), -worst_change_pct
            ),
            null
        ),
        if(
            is_recovered,
            'since back at the old level',
            analysis.duration(lasted, is_confirmed, confirm_runs)
        ),
        if(
            not is_recovered
            and typical_latest_pct > typical_change_pct * (1 - analysis.notable_regain_share()),
            format('with later changes it stands at {:+.0f}%', typical_latest_pct),
            null
        ),
        analysis.counted(nullif(lingering_drops, 0), 'other drop') || ' did not come back',
        analysis.counted(nullif(nearby_drops, 0), 'more drop') || ' at commits close by',
        analysis.counted(nullif(recovered_tests, 0), 'test') || ' that dropped with it recovered',
        elsewhere,
        if(is_order_guessed, 'the order of commits is guessed from pull request numbers', null)
    ) as reason
from incident_sizes
left join suite_moves using (incident_id)
left join elsewhere using (incident_id)
