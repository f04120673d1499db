-- At most one row per lane: a commit, too recent to start a level, since which most tests have
-- moved far.
with moves as (
    select
        window_key,
        age,
        skipped + slots - age as position,
        list_position(positions, position) as step,
        list_min(scores[step:]) - scores[step - 1] as least_rise,
        scores[step - 1] - list_max(scores[step:]) as least_fall,
        analysis.differences(scores)[greatest(step - analysis.reach(), 1):step - 2]
            as earlier_moves,
        greatest(
            analysis.upheaval_size(),
            analysis.outlier_sigmas() * analysis.list_noise(earlier_moves, 0)
        ) as far
    from like_scores
    inner join batch_windows using (window_key)
    cross join range(analysis.shortest_level() - 1) as ages (age)
    -- A second commit has no earlier move to be compared with.
    where is_voter and is_latest and step > 2
),

shares as (
    select
        window_key,
        position,
        age,
        avg((least_rise > far)::integer) as risen,
        avg((least_fall > far)::integer) as fallen
    from moves
    group by all
    having count(*) >= analysis.smallest_suite()
)

select window_key, arg_max(position, (risen + fallen, position)) as position
from shares
where
    (
        least(risen, fallen) >= analysis.each_way_share()
        and risen + fallen >= analysis.suite_share()
    )
    or (age > 0 and fallen >= analysis.one_way_share())
group by window_key
