-- One row per series: how strongly it follows the host, now that its steps are out of the way.
with slopes as (
    select series_key, analysis.sensitivity(residual - host, host) as sensitivity
    from rough_residuals
    inner join slot_hosts using (slot)
    group by series_key
)

select series_key, if(is_timed, coalesce(sensitivity, 1), 0) as sensitivity
from subjects
left join slopes using (series_key)
