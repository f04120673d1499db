-- Judges single runs against the model, for both pr_verdicts and the gate.
--
-- `results` has window_key, run_key, test_key, series_key, runner_key, position, value,
-- baseline_value, mean_s, max_s, samples, cpu, baseline_cpu and same_host. The other tables are
-- those of the same name in `analysis`.
create macro analysis.judge_runs(results, noises, levels, peers, cpu_offsets) as table
with scored as materialized (
    select
        results.window_key, run_key, test_key, results.series_key, results.position, same_host,
        noises.* exclude (window_key, series_key, from_position, next_position),
        latest_scores,
        len(latest_scores) < analysis.shortest_streak() as is_level_short,
        results.position + 1 < last_position as has_later_points,
        list_median(latest_scores) as level,
        analysis.score(value, scale) - coalesce(own.cpu_offset, 0) as score,
        score - level as against_main,
        score - analysis.score(baseline_value, scale) + coalesce(base.cpu_offset, 0)
            as against_baseline,
        -- Nothing is known of how the test takes to a CPU model that is no part of its pool.
        is_timed and own.cpu is null and results.cpu != levels.cpu as is_unlike_main,
        is_timed and (own.cpu is null or base.cpu is null) and results.cpu != baseline_cpu
            as is_unlike_baseline,
        -- What one stalled round may have done to a mean. A source that counts no rounds is taken
        -- to have run pytest-benchmark's least: five, and half a second.
        case when max_s > analysis.outlier_sigmas() * mean_s and mean_s > 0 then -ln(1 - least(
            (max_s - mean_s) / coalesce(
                nullif(results.samples, 0) * mean_s, greatest(5 * mean_s, 0.5)
            ),
            0.75
        )) else 0 end as stall
    from query_table(results) as results
    inner join query_table(noises) as noises
        on
            results.window_key = noises.window_key
            and results.series_key = noises.series_key
            and coalesce(results.position, analysis.beyond() - 1)
            between from_position and noises.next_position - 1
    left join query_table(levels) as levels
        on
            results.window_key = levels.window_key
            and results.series_key = levels.series_key
            and results.position between first_position and levels.next_position - 1
    left join query_table(cpu_offsets) as own
        on
            results.window_key = own.window_key
            and results.series_key = own.series_key
            and results.cpu = own.cpu
    left join query_table(cpu_offsets) as base
        on
            results.window_key = base.window_key
            and results.series_key = base.series_key
            and coalesce(baseline_cpu, results.cpu) = base.cpu
),

hosts as (
    select
        window_key, run_key, suite_key,
        analysis.host(if(is_reference, against_main, null)) as main_host,
        analysis.host(if(is_reference, against_baseline, null)) as baseline_host
    from scored
    group by window_key, run_key, suite_key
),

without_hosts as materialized (
    select
        *,
        against_main - sensitivity * main_host as unpaired,
        against_baseline - sensitivity * baseline_host as paired
    from scored
    inner join hosts using (window_key, run_key, suite_key)
    where coalesce(against_baseline, against_main) is not null
),

predictions as (
    select
        peers.window_key, run_key, peers.series_key,
        sum(share * analysis.clamp(unpaired, -bound, bound)) as of_unpaired,
        sum(share * analysis.clamp(paired, -bound, bound)) as of_paired
    from without_hosts
    inner join query_table(peers) as peers
        on without_hosts.window_key = peers.window_key and without_hosts.series_key = peer_key
    group by all
),

-- Peers that one change slowed together would excuse each other, so they may explain no more than
-- they ever have.
without_peers as materialized (
    select
        * exclude (of_unpaired, of_paired) replace (
            unpaired - analysis.clamp(coalesce(of_unpaired, 0), -peer_bound, peer_bound)
                as unpaired,
            paired - analysis.clamp(coalesce(of_paired, 0), -peer_bound, peer_bound) as paired
        )
    from without_hosts
    left join predictions using (window_key, run_key, series_key)
),

-- On a bad host every test scatters more than usual.
scatters as (
    select
        window_key, run_key, suite_key, is_timed,
        greatest(analysis.median_sd(unpaired / spread), 1) as scatter,
        greatest(analysis.median_sd(paired / sqrt(2) / spread), 1) as paired_scatter
    from without_peers
    where is_reference
    group by all
    having count(*) >= analysis.smallest_suite()
),

-- Main's level is the steadier reference, and a change from it must show against the baseline too.
-- The baseline alone speaks where main may have moved on since, or has too few points.
pairs as materialized (
    select
        * exclude (spread, slow_outlier, fast_outlier, latest_scores),
        0 as low_frequency,
        spread * coalesce(if(is_paired, paired_scatter, scatter), 1) as spread,
        if(is_paired, [score - paired], latest_scores) as before,
        [if(is_paired, score, level + case
            when paired is null then unpaired
            when paired * unpaired <= 0 then 0
            else sign(paired) * least(abs(paired), abs(unpaired))
        end)] as after,
        if(if(is_paired, is_unlike_baseline, is_unlike_main), analysis.other_host_move(), 0)
        -- A new level may be on new hosts, whose outliers are others than before.
        + if(
            is_timed and is_level_short and samples >= analysis.dozen(), analysis.first_outlier(), 0
        ) as doubt,
        doubt + stall + sqrt(slow_outlier ** 2 + if(is_paired, fast_outlier, 0) ** 2)
            as slow_outlier,
        doubt + without_peers.slow_outlier as fast_outlier
    from without_peers
    left join scatters using (window_key, run_key, suite_key, is_timed)
    cross join (values (false), (true)) as kinds (is_paired)
    where if(
        is_paired,
        paired is not null and (has_later_points and not is_level_short) is not true,
        latest_scores is not null and (paired is null or not is_level_short)
    )
),

compared as (
    select
        *,
        coalesce(against_baseline, against_main) as measured,
        if(is_timed, if(paired is null, main_host, baseline_host), 0) as host,
        -- A slow baseline may hide a slowdown, where a level cannot.
        size - analysis.passing_sigmas() * error - doubt
        - if(is_paired and is_assumed, fast_outlier, 0) as worst,
        analysis.check_verdict(
            outcome, worst, measured, host, min_size, analysis.large_drop(), same_host
        ) as verdict
    from analysis.compare('pairs')
)

select
    window_key, run_key, test_key, series_key, position, verdict, is_assumed,
    columns([
        'size', 'error', 'low', 'high', 'limit_size', 'level', 'unpaired', 'paired',
        'against_baseline', 'measured', 'host', 'stall'
    ])::float
from compared
qualify row_number() over (
    partition by window_key, run_key, test_key, series_key
    order by verdict != 'regression', is_paired
) = 1;

-- Of the verdicts on a test's steadiest statistic and on its mean, the first in this order is told:
-- the mean speaks only where it alone shows a regression.
create macro analysis.telling_order(verdict, is_mean) as (verdict != 'regression', is_mean);

-- Why a judged result is, or is not, to be believed.
create macro analysis.run_reason(judged, min_change_pct) as case
    when judged.verdict in ('regression', 'improved') then format(
        '{:.1f}% {}, where noise explains at most {:.1f}%',
        abs(analysis.pct(judged.size)),
        case when judged.size < 0 then 'worse' else 'better' end,
        abs(analysis.pct(sign(judged.size) * judged.limit_size))
    )
    when judged.measured < 0 and judged.stall > -judged.size / 2 and judged.verdict != 'unchanged'
        then format('one stalled round can explain {:.0f}%', -analysis.pct(-judged.stall))
    when judged.host < least(judged.measured / 2, -analysis.default_min_change_pct() / 100)
        then format('the whole suite ran {:.0f}% slower', -analysis.pct(judged.host))
    when judged.verdict = 'inconclusive' then format(
        'noise could hide or explain a drop of {:.0f}%', -analysis.pct(-judged.limit_size)
    )
    when judged.against_baseline < -judged.limit_size
        then 'the baseline was unusually fast, and the result is near the level of main'
    when -analysis.pct(-judged.limit_size) <= min_change_pct
        then format('below the minimum size of {:g}%', min_change_pct)
    else format('within the {:.1f}% that noise explains', -analysis.pct(-judged.limit_size))
end;
