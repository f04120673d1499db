-- One row per incident, with its evidence in words.
-- kept
with ranked_tests as (
    select incident_id, list(test_id order by worst, test_id) as test_ids
    from (select incident_id, test_id, min(change_pct) as worst from members group by all)
    group by incident_id
),

-- A suite-wide event is described by all of its changes, the improvements too.
suite_moves as (
    select
        incident_id,
        count(*) filter (size < 0) as slower,
        count(*) filter (size > 0) as faster,
        median(change_pct) as suite_change_pct,
        mad(change_pct) as suite_spread
    from findings
    inner join (select distinct incident_id, lane_key, position from members where is_suite_wide)
        using (lane_key, position)
    where is_suite_wide
    group by incident_id
),

-- The drop with the narrowest commit range stands for the rest.
anchors as (
    select incident_id, commit_sha, previous_sha, commit_order, commit_title, measured_at
    from members
    qualify row_number() over (
        partition by incident_id order by is_anchor desc, previous_order desc, test_id, metric
    ) = 1
),

totals as (
    select
        incident_id,
        project,
        arg_min(verdict, analysis.gravity(verdict)) as verdict,
        list_sort(list(distinct runner)) as runners,
        min(change_pct) as worst_change_pct,
        median(change_pct) as median_change_pct,
        median(noise_pct) as noise_pct,
        max(lasted) as lasted,
        min(confirm_runs) as confirm_runs,
        bool_or(is_confirmed) as is_confirmed,
        count(*) as drops,
        count(*) filter (is_recovered) as recoveries,
        -- A few noisy tests that never quite come back do not keep a suite-wide event open.
        recoveries >= if(bool_or(is_suite_wide), 0.8, 1) * drops as is_recovered,
        bool_and(is_muted or members.is_recovered) as is_muted,
        bool_or(is_order_guessed) as is_order_guessed,
        -- A runner that was never named is not worth a mention.
        if(runners = ['default'], '', ' on ' || analysis.listed(runners)) as on_runners
    from members
    group by incident_id, project
),

acks as (
    select incident_id, note, coalesce(worst_change_pct, -100) as acknowledged_pct
    from store.acks
    qualify row_number() over (partition by incident_id order by decided_at desc) = 1
)

select
    anchors.*,
    project,
    verdict,
    case
        when is_recovered then 'recovered'
        -- A second drop close behind the first is fitted as part of it, so that reopens it.
        when 100 + worst_change_pct >= 0.85 * (100 + acknowledged_pct) then 'acknowledged'
        when is_muted then 'muted'
        else 'open'
    end as status,
    runners,
    len(test_ids)::integer as tests,
    test_ids,
    worst_change_pct,
    round(coalesce(suite_change_pct, median_change_pct), 2) as typical_change_pct,
    coalesce(suspect_prs, []) as suspect_prs,
    analysis.listed(unmoved_runners) || ' did not move' as witness,
    concat_ws(
        '; ',
        if(
            verdict = 'suite_wide',
            format(
                'Most of the suite moved at once{}: {} slower, {} faster',
                on_runners, slower, faster
            ),
            format(
                '{} {}{:.0f}% worse{}, against noise of {:.1f}%',
                analysis.counted(tests, 'test'), if(drops > 1, 'typically ', ''),
                -median_change_pct, on_runners, noise_pct
            )
        ),
        analysis.cause(runners, verdict = 'suite_wide'),
        if(
            worst_change_pct < suite_change_pct - greatest(6 * suite_spread, 15),
            format(
                '{} lost {:.0f}%, far more than the rest',
                analysis.short_id(test_ids[1]), -worst_change_pct
            ),
            null
        ),
        if(
            is_recovered,
            'now back at the old level',
            analysis.duration(lasted, is_confirmed, confirm_runs)
        ),
        if(recoveries > 0 and not is_recovered, recoveries || ' since recovered', null),
        witness,
        if(is_order_guessed, 'the order of commits is guessed from pull request numbers', null)
    ) as reason,
    note
from totals
inner join anchors using (incident_id)
inner join ranked_tests using (incident_id)
left join suite_moves using (incident_id)
left join suspects using (incident_id)
left join witnesses using (incident_id)
left join acks using (incident_id)
