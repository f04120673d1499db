-- One row per series: how strongly it follows the host. The slope of its differences on the host's
-- is shrunk towards 1, with a prior standard deviation of 0.5, while there is little to go on.
with sums as (
    select
        series_key,
        count(*) as n,
        sum(difference * host_difference) as cross_moment,
        sum(host_difference ** 2) as host_moment,
        avg((difference - host_difference) ** 2) / 0.5 ** 2 + 1e-9 as prior_moment
    from differences
    group by series_key
)

select
    series_key,
    case
        when not is_timed then 0
        when n is null then 1
        else analysis.clamp((cross_moment + prior_moment) / (host_moment + prior_moment), 0, 4)
    end::double as sensitivity
from subjects
left join sums using (series_key)
