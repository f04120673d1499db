-- At most one row per lane: a commit, too recent to be confirmed, since which many tests have moved
-- far in both directions. A slow host moves them all one way, so this may be new hardware.
with latest_slots as (
    select lane_key, slot, max(slot) over (partition by lane_key) - slot as age
    from batch_slots
    qualify age < 40
),

recent as (
    select series_key, lane_key, slot, age, score, difference
    from scores
    inner join latest_slots using (slot)
    where is_voter
),

limits as (
    select
        series_key,
        arg_max(score, slot) as latest,
        -- With too few points to know the noise, only the size can tell.
        greatest(0.08, if(count(*) > 5, 3 * analysis.robust_sd(difference), 0)) as far
    from recent
    group by series_key
),

shares as (
    select
        lane_key,
        slot,
        avg((least(difference, latest - score + difference) > far)::integer) as risen,
        avg((greatest(difference, latest - score + difference) < -far)::integer) as fallen
    from recent
    inner join limits using (series_key)
    where age < 3 and difference is not null
    group by lane_key, slot
    having count(*) >= analysis.smallest_suite()
)

select lane_key, arg_max(slot, (risen + fallen, slot)) as slot
from shares
where least(risen, fallen) >= 0.1 and risen + fallen >= 0.5
group by lane_key
