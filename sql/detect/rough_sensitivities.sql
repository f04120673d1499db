-- One row per series: how strongly it follows the host, judged from first differences. The test's
-- own steps are among them, so what it does beyond the host is capped.
with excesses as (
    select
        series_key,
        host_difference,
        analysis.clamp(
            difference - host_difference, -abs(host_difference) - 0.1, abs(host_difference) + 0.1
        ) as excess
    from differences
),

slopes as (
    select series_key, analysis.sensitivity(excess, host_difference) as sensitivity
    from excesses
    group by series_key
)

select series_key, if(is_timed, coalesce(sensitivity, 1), 0) as sensitivity
from subjects
left join slopes using (series_key)
