-- One row per track, with the host taken out of its scores. Its sensitivity is its slope on the
-- suite's speed, from differences, which its own steps hardly disturb, and shrunk towards 1.
with suites as (
    select
        suite_key,
        list(coalesce(host, 0) order by position) as suite_hosts,
        list(speed order by position) as suite_speeds,
        list(position) filter (abs(step_size) > analysis.large_drop()) as stepped_at
    from (select distinct window_key, suite_key from suite_speeds)
    inner join window_commits using (window_key)
    left join suite_speeds using (window_key, suite_key, position)
    group by suite_key
),

aligned as materialized (
    select
        like_scores.*,
        skipped,
        commits,
        [
            list_position(positions, each) for each in stepped_at
            if is_timed and each in positions[2:]
        ] as suite_steps,
        [coalesce(suite_hosts[position - skipped], 0) for position in positions] as hosts,
        [suite_speeds[position - skipped] for position in positions] as speeds
    from like_scores
    inner join batch_windows using (window_key)
    left join suites using (suite_key)
),

moves as materialized (
    select
        track,
        [coalesce(move, 0) for move in analysis.differences(speeds)] as host_moves,
        analysis.differences(scores) as own_moves
    from aligned
    where is_timed and len(scores) > 1
),

excesses as materialized (
    select track, host_moves, [move - host_moves[step] for move, step in own_moves] as excesses
    from moves
),

clipped as materialized (
    select
        track, host_moves, [least(greatest(each, -bound), bound) for each in excesses] as excesses
    from (select *, analysis.outlier_sigmas() * analysis.robust_sd(excesses) as bound from excesses)
),

slopes as (
    select
        track,
        1 + list_dot_product(excesses, host_moves) / (
            list_dot_product(host_moves, host_moves) + 1e-9
            + list_dot_product(excesses, excesses) / len(excesses)
            / analysis.sensitivity_spread() ** 2
        ) as slope
    from clipped
),

-- Where a history is short, pull requests and their baselines add to what is known of the noise.
pairs as (
    select
        track,
        analysis.score(value, scale) - analysis.score(baseline_value, scale) as difference,
        if(
            is_timed and count(*) over run >= analysis.smallest_suite(),
            median(difference) over run, 0
        ) as host
    from pr_rows
    inner join tracks using (window_key, series_key)
    where baseline_value is not null and len(scores) < analysis.dozen()
    window run as (partition by suite_key, run_key, is_timed)
)

select
    * exclude (scores, speeds),
    [score - sensitivity * hosts[step] for score, step in sensitive.scores] as scores,
    false as is_suite,
    false as has_low_frequency
from (
    select aligned.*, if(is_timed, analysis.clamp(coalesce(slope, 1), 0, 4), 0) as sensitivity
    from aligned
    left join slopes using (track)
) as sensitive
left join (select track, list(difference - host) as pair_differences from pairs group by track)
    using (track)
