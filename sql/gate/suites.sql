-- One row per judged run, with a verdict on the move of its median test, which the verdicts on
-- single tests take for the host's doing.
create temp table suites as
with runs as (
    select
        run_key, lane_key, project, runner, environment, pr, commit_sha, same_host,
        count(*) as tests
    from submitted
    group by all
),

moves as (
    select
        run_key,
        ln(1 + greatest(median(change_pct), -99) / 100) as size,
        bool_or(has_baseline) as has_baseline,
        -- The slowdown is intended if most of the tests that show it are accepted or muted.
        avg((is_accepted or is_muted)::integer)
        filter (change_pct <= analysis.naive_alarm_pct()) > 0.5 as is_accepted
    from judged
    where change_pct is not null and is_timed is not false
    group by run_key
    having count(*) >= analysis.smallest_suite()
),

-- How far the whole suite has moved by chance: between a pull request and its baseline where there
-- are enough of those, else between two runs of main.
past_moves as (
    select lane_key, true as is_paired, host
    from analysis.pr_hosts
    anti join runs using (lane_key, pr)
    union all
    select lane_key, false, sqrt(2) * host from analysis.hosts
),

chance as (
    select
        lane_key,
        4 * analysis.robust_sd(host) as usual,
        1.2 * quantile_disc(abs(host), 0.98) as rare
    from past_moves
    group by lane_key, is_paired
    having count(*) >= 8
    qualify row_number() over (partition by lane_key order by is_paired desc) = 1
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
            analysis.clamp(coalesce(usual, 0), 0.08, 0.25),
            greatest(coalesce(usual, 0.25), rare, 0.15)
        ) as limit_size,
        case
            when size is null or size > -0.08 then 'unchanged'
            when size > -limit_size or not has_baseline or same_host is false then 'suite_wide'
            when is_accepted then 'accepted'
            else 'regression'
        end as verdict
    from runs
    left join moves using (run_key)
    left join chance using (lane_key)
)

select
    run_key,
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
            when verdict != 'suite_wide' then ', more than this runner has ever varied by chance'
            when same_host then ', which is too little to rule out a busy host'
            when has_baseline and same_host is null
                then ', which may be a slow host; if one host measured both sides, say --same-host'
            else ', which may be a slow host; measure a baseline on the same one to be sure'
        end
    end as reason
from limited
left join history using (lane_key)
