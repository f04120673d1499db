-- At most one row per lane: a commit, too recent to be confirmed, since which most tests have moved
-- far. One slow host moves them all one way, so that waits for a second run. Moves in both
-- directions suggest new hardware at once.
with latest_slots as (
    select lane_key, slot, max(slot) over (partition by lane_key) - slot as age
    from batch_slots
    qualify age < 40
),

recent as (
    select
        series_key,
        lane_key,
        slot,
        age,
        difference,
        min(score) over onward - (score - difference) as least_rise,
        (score - difference) - max(score) over onward as least_fall
    from scores
    inner join latest_slots using (slot)
    where is_voter
    window onward as (partition by series_key order by slot desc rows 2 preceding)
),

limits as (
    select
        series_key,
        -- With too few points to know the noise, only the size can tell.
        greatest(0.08, if(count(*) > 5, 3 * analysis.robust_sd(difference), 0)) as far
    from recent
    group by series_key
),

shares as (
    select
        lane_key,
        slot,
        age,
        avg((least_rise > far)::integer) as risen,
        avg((least_fall > far)::integer) as fallen
    from recent
    inner join limits using (series_key)
    where age < 3 and difference is not null
    group by lane_key, slot, age
    having count(*) >= analysis.smallest_suite()
)

select lane_key, arg_max(slot, (risen + fallen, slot)) as slot
from shares
where (least(risen, fallen) >= 0.1 and risen + fallen >= 0.5) or (age > 0 and fallen >= 0.75)
group by lane_key
