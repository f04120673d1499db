-- One row per head, with a verdict on the move of its median test, which the verdicts on single
-- tests take for the host's doing.
create temp table suites as
with sizes as (
    select
        head_key,
        count(*) as tests,
        coalesce(max(repeats), 0) as repeats,
        median(detectable_size) as detectable_size
    from judged
    group by head_key
),

moves as (
    select
        head_key,
        ln(1 + greatest(median(change_pct), -99) / 100) as size,
        bool_or(baseline_value is not null) as has_baseline,
        -- The slowdown is intended if most of the tests that show it are accepted or muted.
        avg((is_accepted or is_muted)::integer) filter (
            change_pct <= greatest(analysis.naive_alarm_pct(), typical_pct)
        ) > 0.5 as is_accepted
    from (
        select *, median(change_pct) over (partition by head_key) as typical_pct
        from judged
        where change_pct is not null and is_timed
    )
    group by head_key
    having count(*) >= analysis.smallest_suite()
),

-- How far the whole suite has moved by chance: between a pull request and its baseline where there
-- are enough of those, else between two runs of main.
past_moves as (
    select lane_key, true as is_paired, host
    from analysis.pr_hosts
    anti join heads using (lane_key, pr)
    union all
    select lane_key, false, sqrt(2) * host from analysis.hosts
),

chance as (
    select
        lane_key,
        analysis.suite_sigma() * analysis.robust_sd(host) as usual,
        analysis.suite_record_margin() * quantile_disc(abs(host), 0.98) as rare
    from past_moves
    semi join heads using (lane_key)
    group by lane_key, is_paired
    having count(*) >= analysis.short_history()
    qualify row_number() over (partition by lane_key order by is_paired desc) = 1
),

-- Enough repeats show it themselves. The suite is at least as sure as its typical test.
repeated as (
    select head_key, min(limit_size) as repeat_limit
    from (
        select head_key, limit_size from against_baselines where case_key is null and is_enough
        union all
        select head_key, median(limit_size) from against_best_runs group by head_key
    )
    group by head_key
),

history as (
    select lane_key, count(*) as history_points from analysis.slots group by lane_key
),

limited as (
    select
        *,
        round(analysis.pct(size), 1) + 0 as shown_pct,
        -- One host leaves little to chance, however much hosts differ from each other.
        if(
            same_host,
            coalesce(
                repeat_limit,
                analysis.clamp(usual, analysis.busy_host_move(), analysis.unknown_host_move()),
                -- A host that makes each test noisy is busy enough to move them all.
                greatest(detectable_size, analysis.busy_host_move())
            ),
            -- With nothing to show how much hosts differ, any move may be theirs.
            case
                when usual is not null then greatest(usual, rare, analysis.other_host_move())
                when repeat_limit is not null
                    then greatest(repeat_limit, analysis.unknown_host_move())
            end
        ) as limit_size,
        case
            when size is null or size > -least(analysis.busy_host_move(), limit_size)
                then 'unchanged'
            when (size <= -limit_size and has_baseline) is not true or same_host is false
                then 'suite_wide'
            when is_accepted then 'accepted'
            else 'regression'
        end as verdict
    from heads
    inner join sizes using (head_key)
    left join moves using (head_key)
    left join chance using (lane_key)
    left join repeated using (head_key)
)

select
    head_key,
    project,
    runner,
    environment,
    pr,
    commit_sha,
    tests,
    coalesce(history_points, 0) as history_points,
    analysis.pct(size) as suite_change_pct,
    verdict,
    case
        when size is null then 'too few timed tests to judge the suite as a whole'
        when verdict = 'unchanged' then format('the typical test moved {:+.1f}%', shown_pct)
        else format('the whole suite is {:.0f}% slower', -suite_change_pct) || case
            when verdict != 'suite_wide' and same_host then ', and one host measured both sides'
            when verdict != 'suite_wide' and usual is null then ', more than its repeats vary'
            when verdict != 'suite_wide' then ', more than this runner has ever varied by chance'
            when same_host then ', which is too little to rule out a busy host'
            when has_baseline and same_host is null
                then ', which may be a slow host; if one host measured both sides, say --same-host'
            else ', which may be a slow host; measure a baseline on the same one to be sure'
        end
    end as reason,
    repeats,
    -analysis.pct(-detectable_size) as detectable_pct,
    -- The move of the suite that would fail, where a baseline lets any.
    if(has_baseline and same_host is not false, -analysis.pct(-limit_size), null)
        as suite_detectable_pct,
    case
        when verdict != 'suite_wide' or is_accepted then null
        when same_host then greatest(analysis.advised_repeats() - repeats, repeats)
        else analysis.advised_repeats()
    end::integer as more_runs,
    branch
from limited
left join history using (lane_key)
