-- One row per incident, with its evidence in words.
-- kept
with members as (
    select * from incident_members inner join findings using (series_key, position)
),

-- A suite-wide event is described by all of its changes, the improvements too.
suite_moves as (
    select
        incident_id,
        count(*) filter (size < 0) as slower,
        count(*) filter (size > 0) as faster,
        median(change_pct) as typical_change_pct
    from findings
    inner join (select distinct incident_id, lane_key, position from members where is_suite_wide)
        using (lane_key, position)
    where is_suite_wide
    group by incident_id
),

ranked_tests as (
    select incident_id, list(test_id order by worst, test_id) as test_ids
    from (select incident_id, test_id, min(change_pct) as worst from members group by all)
    group by incident_id
),

totals as (
    select
        incident_id,
        project,
        ['persistent', 'suite_wide', 'unconfirmed', 'recovered'][
            min(list_position(['persistent', 'suite_wide', 'unconfirmed', 'recovered'], verdict))
        ] as verdict,
        -- The anchor's members may differ in the commit before, if some skipped it.
        arg_max(
            {commit_ref: commit_ref, commit_sha: commit_sha, previous_sha: previous_sha, commit_order: commit_order, measured_at: measured_at},
            (is_anchor, previous_order)
        ) as anchor,
        list_sort(list(distinct runner)) as runners,
        min(change_pct) as worst_change_pct,
        median(change_pct) as typical_change_pct,
        median(noise_pct) as noise_pct,
        max(lasted) as lasted,
        min(confirm_runs) as confirm_runs,
        bool_or(is_confirmed) as is_confirmed,
        count(*) as drops,
        count(*) filter (is_recovered) as recoveries,
        -- A few noisy tests that never quite come back do not keep a suite-wide event open.
        recoveries >= if(bool_or(is_suite_wide), 0.8, 1) * drops as is_recovered,
        bool_and(is_muted or is_recovered) as is_muted,
        bool_or(is_order_guessed) as is_order_guessed
    from members
    group by incident_id, project
),

acks as (
    select incident_id, arg_max_null(note, decided_at) as note from store.acks group by incident_id
)

select
    incident_id,
    totals.project,
    verdict,
    case
        when is_recovered then 'recovered'
        when acks.incident_id is not null then 'acknowledged'
        when is_muted then 'muted'
        else 'open'
    end as status,
    anchor.commit_sha as commit_sha,
    anchor.previous_sha as previous_sha,
    anchor.commit_order as commit_order,
    commit_title,
    anchor.measured_at as measured_at,
    runners,
    len(test_ids)::integer as tests,
    test_ids,
    worst_change_pct,
    round(coalesce(suite_moves.typical_change_pct, totals.typical_change_pct), 2) as typical_change_pct,
    coalesce(suspect_prs, []) as suspect_prs,
    unmoved_runners,
    concat_ws(
        '; ',
        case
            when verdict = 'suite_wide' then format(
                'Most of the suite moved at once on {}: {} slower, {} faster',
                array_to_string(runners, ' and '), slower, faster
            )
            else format(
                '{} {}{:.0f}% worse on {}, against noise of {:.1f}%',
                analysis.counted(len(test_ids), 'test'),
                if(drops > 1, 'typically ', ''),
                -totals.typical_change_pct,
                array_to_string(runners, ' and '),
                noise_pct
            )
        end,
        if(verdict = 'suite_wide', analysis.suite_cause(len(runners)), null),
        case
            when is_recovered then 'back at the old level since'
            when not is_confirmed then analysis.still_needed(lasted, confirm_runs)
            else 'held for ' || analysis.counted(lasted, 'commit')
        end,
        if(recoveries > 0 and not is_recovered, format('{} of {} recovered', recoveries, drops), null),
        unmoved_runners || ' did not move',
        if(is_order_guessed, 'the order of commits is guessed from pull request numbers', null)
    ) as reason,
    note
from totals
inner join ranked_tests using (incident_id)
left join suite_moves using (incident_id)
left join suspects using (incident_id)
left join witnesses using (incident_id)
left join acks using (incident_id)
left join analysis.commits on totals.project = commits.project and anchor.commit_ref = commits.commit_ref
