-- One row per candidate, with a verdict on its suite: one more series, whose value is the move of
-- the median test. Verdicts on single tests take that move for the host's doing.
with sizes as (
    select
        candidate_key,
        count(*) as tests,
        coalesce(max(repeats), 0) as repeats,
        coalesce(median(limit_size) filter (is_timed), median(limit_size)) as typical_limit,
        bool_or(baseline_repeats > 0) as has_baseline,
        if(
            count(change_pct) filter (is_timed) >= analysis.smallest_suite(),
            ln(1 + greatest(median(change_pct) filter (is_timed), -99) / 100),
            null
        ) as move,
        median(limit_size) filter (is_timed and judged_by != 'history') as repeat_limit,
        -- The slowdown is intended if most of the tests that show it are accepted or muted.
        avg((is_accepted or is_muted)::integer) filter (change_pct <= analysis.naive_alarm_pct())
        > 0.5 as is_accepted
    from judged
    group by candidate_key
),

history as (
    select
        runner_key,
        count(*) as history_points,
        if(count(host) >= analysis.smallest_suite(), analysis.median_sd(host), null) as host_spread,
        if(host_spread is null, null, max(host) - min(host)) as host_range
    from analysis.measured_commits
    left join analysis.hosts using (runner_key, position)
    semi join candidates using (runner_key)
    group by runner_key
),

-- One host leaves little to chance, however much hosts differ from each other. With nothing to show
-- how much they do, any move may be theirs.
pairs as materialized (
    select
        *,
        [0::double] as before,
        [move] as after,
        0 as low_frequency,
        analysis.busy_host_move() as min_size,
        analysis.outlier_sigmas() as sigmas,
        if(same_host, 0, coalesce(host_spread, 0)) as spread,
        case
            when not has_baseline or same_host is false then 'infinity'
            when same_host then coalesce(
                repeat_limit, least(host_range, 2 * analysis.other_host_move()), typical_limit
            )
            else greatest(coalesce(host_range, 'infinity'), analysis.other_host_move())
        end::double as slow_outlier,
        slow_outlier as fast_outlier
    from candidates
    inner join sizes using (candidate_key)
    left join history using (runner_key)
)

select
    candidate_key, project, runner, environment, pr, commit_sha, tests,
    coalesce(history_points, 0) as history_points,
    analysis.pct(move) as suite_change_pct,
    case
        when move is null or move > -min_size then 'unchanged'
        when is_accepted then 'accepted'
        when outcome = 'worse' then 'regression'
        else 'suite_wide'
    end as verdict,
    case
        when move is null then 'too few timed tests to judge the suite as a whole'
        when verdict = 'unchanged'
            then format('the typical test moved {:+.1f}%', round(suite_change_pct, 1) + 0)
        else format('the whole suite is {:.0f}% slower', -suite_change_pct) || case
            when outcome = 'worse' and same_host then ', and one host measured both sides'
            when outcome = 'worse' then ', more than this runner has ever varied by chance'
            when same_host then ', which a busy host could explain'
            when has_baseline and same_host is null
                then ', which may be a slow host; if one host measured both sides, say --same-host'
            else ', which may be a slow host; measure a baseline on the same one to be sure'
        end
    end as reason,
    repeats,
    -analysis.pct(-typical_limit) as detectable_pct,
    if(isfinite(limit_size), -analysis.pct(-limit_size), null) as suite_detectable_pct,
    if(verdict = 'suite_wide', greatest(5 - repeats, repeats), null)::integer as more_runs,
    branch
from analysis.compare('pairs')
