-- One row per track, with the host taken out of its scores. Its sensitivity is its slope on the
-- suite's speed, from differences, which its own steps hardly disturb, and shrunk towards 1.
with window_hosts as (
    select
        window_key,
        list(coalesce(host, 0) order by position) as hosts,
        list(speed order by position) as speeds
    from window_slots
    left join slot_hosts using (window_key, position)
    group by window_key
),

aligned as materialized (
    select
        track, window_key, is_timed, min_size, confidence_sigma, era_positions, tracks.positions,
        like_scores.scores,
        [window_hosts.hosts[position - skipped] for position in tracks.positions] as hosts,
        [speeds[position - skipped] for position in tracks.positions] as own_speeds
    from tracks
    inner join like_scores using (track, window_key)
    inner join batch_windows using (window_key)
    inner join eras using (window_key)
    left join window_hosts using (window_key)
),

moves as materialized (
    select
        track,
        [coalesce(move, 0) for move in analysis.differences(own_speeds)] as host_moves,
        analysis.differences(scores) as own_moves
    from aligned
    where is_timed and len(scores) > 1
),

excesses as materialized (
    select track, host_moves, [move - host_moves[step] for move, step in own_moves] as excesses
    from moves
),

bounds as (
    select *, analysis.outlier_sigmas() * analysis.list_noise(excesses, 0) as bound from excesses
),

clipped as materialized (
    select
        track, host_moves, [least(greatest(each, -bound), bound) for each in excesses] as excesses
    from bounds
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

sensitive as (
    select
        aligned.*,
        if(is_timed, analysis.clamp(coalesce(slope, 1), 0, analysis.most_sensitivity()), 0)
            as sensitivity
    from aligned
    left join slopes using (track)
)

select
    * exclude (scores, own_speeds),
    analysis.streak_evidence() as streak_evidence,
    [score - sensitivity * hosts[step] for score, step in sensitive.scores] as plain_scores,
    plain_scores as scores
from sensitive
