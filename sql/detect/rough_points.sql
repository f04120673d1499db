-- One row per point, with the host taken out. The host's own series is added under the negated lane
-- key, because a lasting step in it is a change to the whole suite, which must be put back.
with host_points as (
    select
        lane_key,
        slot,
        era,
        host,
        (row_number() over lane)::integer as step,
        if(lag(slot) over lane >= era, (host - lag(host) over lane) / sqrt(2), null) as deviation
    from rough_hosts
    where is_measured
    window lane as (partition by lane_key order by slot)
),

host_noise as (
    select
        lane_key,
        analysis.inflated(analysis.robust_sd(deviation), count(deviation)) as noise
    from host_points
    group by lane_key
)

select series_key, step, slot, era, score - sensitivity * host as score, noise
from scores
inner join rough_hosts using (slot)
inner join rough_sensitivities using (series_key)
inner join rough_noise using (series_key)
union all
select -lane_key, step, slot, era, host, noise
from host_points
inner join host_noise using (lane_key)
