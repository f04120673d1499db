-- One row per point, with the host taken out. The host's own series is added under the negated lane
-- key, because a lasting step in it is a change to the whole suite, which must be put back.
with hosts as (
    select
        lane_key, position, host, era,
        (row_number() over lane)::integer as step,
        if(lag(position) over lane >= era, (host - lag(host) over lane) / sqrt(2), null) as deviation
    from rough_hosts
    inner join eras using (lane_key, position)
    window lane as (partition by lane_key order by position)
),

host_noise as (
    select
        lane_key,
        (1 + 2 / greatest(count(deviation), 1))
        * greatest(analysis.robust_sd(deviation), analysis.least_noise()) as noise
    from hosts
    group by lane_key
)

select series_key, lane_key, step, position, era, score - sensitivity * coalesce(host, 0) as score, noise
from scores
inner join eras using (lane_key, position)
left join rough_hosts using (lane_key, position)
inner join rough_sensitivities using (series_key)
inner join rough_noise using (series_key)
union all
select -lane_key, lane_key, step, position, era, host, noise
from hosts
inner join host_noise using (lane_key)
