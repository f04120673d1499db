-- Scores single runs against the model, for both pr_verdicts and the gate.
--
-- `results` has window_key, run_key, test_key, series_key, lane_key, position, value,
-- baseline_value, mean_s, max_s, samples, cpu and baseline_cpu. The other tables are those of the
-- same name in `analysis`. A negative `change` is worse, and `beyond_noise` says to believe it.
create macro analysis.score_runs(results, spreads, levels, peers, cpu_offsets, slots) as table
with base_cpus as (
    select distinct lane_key, position, cpu as base_cpu
    from query_table(slots)
    where cpu is not null
),

compared as materialized (
    select
        results.window_key, run_key, test_key,
        results.series_key, results.lane_key, results.position,
        is_timed, sensitivity, min_size, adjusted, plain, spreads.samples as noise_samples,
        level, levels.points as level_points,
        results.position + analysis.held_commits() <= last_position as has_later_points,
        analysis.score(results.value, scale) - coalesce(own.cpu_offset, 0) as score,
        score - level as against_main,
        score - analysis.score(baseline_value, scale) + coalesce(base.cpu_offset, 0)
            as against_baseline,
        -- Nothing is known of how the test takes to a CPU model that is no part of its pool.
        if(own.cpu is null and results.cpu != base_cpu, analysis.other_host_move(), 0)
            as main_doubt,
        if(
            (own.cpu is null or base.cpu is null) and results.cpu != baseline_cpu,
            analysis.other_host_move(),
            0
        ) as baseline_doubt,
        coalesce(
            nullif(results.samples, 0) * mean_s,
            greatest(analysis.least_rounds() * mean_s, analysis.least_seconds())
        ) as total_s,
        -- The share of the mean that one stalled round may explain.
        if(
            max_s > analysis.stalled_round() * mean_s and mean_s > 0,
            least((max_s - mean_s) / total_s, analysis.most_stall()),
            0
        ) as stall
    from query_table(results) as results
    inner join query_table(spreads) as spreads
        on
            results.window_key = spreads.window_key
            and results.series_key = spreads.series_key
            and coalesce(results.position, analysis.beyond() - 1)
            between from_position and spreads.next_position - 1
    left join query_table(levels) as levels
        on
            results.window_key = levels.window_key
            and results.series_key = levels.series_key
            and results.position between first_position and levels.next_position - 1
    left join base_cpus
        on results.lane_key = base_cpus.lane_key and results.position = base_cpus.position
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
        window_key,
        run_key,
        analysis.host(if(is_timed, against_baseline, null)) as baseline_move,
        analysis.host(if(is_timed, against_main, null)) as main_move,
        -- When some tests moved far and others not at all, the median is no measure of the host.
        coalesce(
            abs(baseline_move) > analysis.split_sigmas() * avg(plain.noise) filter (is_timed)
            and avg((abs(against_baseline) < analysis.outlier_sigmas() * plain.noise)::integer)
            filter (sensitivity > analysis.sensitivity_spread()) > analysis.split_share(),
            false
        ) as is_split,
        if(is_split, 0, baseline_move) as baseline_host,
        if(is_split, main_move - baseline_move, main_move) as main_host
    from compared
    group by window_key, run_key
),

without_hosts as materialized (
    select
        *,
        against_baseline - sensitivity * baseline_host as paired,
        against_main - sensitivity * main_host as unpaired
    from compared
    inner join hosts using (window_key, run_key)
    where coalesce(against_baseline, against_main) is not null
),

predictions as (
    select
        peers.window_key, run_key, peers.series_key,
        sum(share * analysis.clamp(unpaired, -bound, bound)) as predicted
    from without_hosts
    inner join query_table(peers) as peers
        on without_hosts.window_key = peers.window_key and without_hosts.series_key = peer_key
    group by all
),

without_peers as materialized (
    select *, unpaired - coalesce(predicted, 0) as residual
    from without_hosts
    left join predictions using (window_key, run_key, series_key)
),

run_noises as (
    select
        window_key,
        run_key,
        analysis.run_noise_scale(residual / adjusted.noise) as main_run_scale,
        analysis.run_noise_scale(paired / sqrt(2) / plain.noise) as paired_run_scale
    from without_peers
    where is_timed and not is_split
    group by window_key, run_key
),

limited as (
    select
        *,
        sqrt(2) * if(is_timed, coalesce(paired_run_scale, 1), 1) as paired_scale,
        if(is_timed, coalesce(main_run_scale, 1), 1) as main_scale,
        analysis.limit_from_level(adjusted, min_size, main_scale, level_points, main_doubt)
            as adjusted_limit,
        analysis.unexcused_margin()
        * analysis.limit_from_level(plain, min_size, main_scale, level_points, main_doubt)
            as plain_limit,
        abs(unpaired) >= plain_limit and abs(residual) < abs(unpaired) as is_plain,
        if(is_plain, unpaired, residual) as main_change,
        -- A change must hold against both the baseline and main's level, which is the steadier
        -- of the two, unless the baseline suggests that main has moved on since.
        coalesce(
            paired is null or (
                level_points >= analysis.shortest_level()
                and (
                    has_later_points
                    or abs(unpaired - paired) < analysis.moved_on_sigmas() * plain.noise
                )
            ),
            false
        ) as uses_main
    from without_peers
    left join run_noises using (window_key, run_key)
),

decided as (
    select
        *,
        case
            when not uses_main then paired
            when paired is null then main_change
            when paired * main_change <= 0 then 0
            else sign(paired) * least(abs(paired), abs(main_change))
        end as change,
        case
            when not uses_main then analysis.limit_size(
                plain, min_size, paired_scale,
                baseline_doubt + if(
                    level_points < analysis.shortest_level(),
                    analysis.level_doubt(plain, level_points),
                    0
                )
            )
            when is_plain then plain_limit
            else adjusted_limit
        end as limit_size,
        analysis.inflation(noise_samples) * case
            when not uses_main then plain.noise * paired_scale
            else if(is_plain, plain, adjusted).noise * main_scale * sqrt(1 + 1 / level_points)
        end as run_noise
    from limited
)

select
    window_key,
    run_key,
    test_key,
    series_key,
    lane_key,
    position,
    greatest(change, analysis.worst_change())::float as change,
    level::float as level,
    main_change::float as against_main,
    against_baseline::float as against_baseline,
    paired::float as paired,
    if(is_timed, if(paired is null, main_host, baseline_host), 0)::float as host,
    stall::float as stall,
    run_noise::float as run_noise,
    limit_size::float as limit_size,
    abs(change) + if(change < 0, ln(1 - stall), 0) >= limit_size as beyond_noise
from decided;
