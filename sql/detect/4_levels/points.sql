-- One row per series and commit, as the trend line shows it, with the parts of its score that are
-- put down to the CPU model and to the host.
-- kept
with in_core as (
    select window_key, runner_key, position, cpu from window_commits where is_core
)

select
    in_core.window_key, runner_key, main_values.series_key, position, value, measurements,
    is_inferred,
    coalesce(cpu_offset, 0)::float as cpu_effect,
    coalesce(sensitivity * host, 0)::float as host_effect
from main_values
inner join in_core using (runner_key, position)
inner join (select window_key, series_key, suite_key, sensitivity from host_adjusted)
    using (window_key, series_key)
left join suite_speeds using (window_key, suite_key, position)
left join cpu_offsets using (window_key, series_key, cpu)
