-- One row per series that has points: its ends, its overall slope and its drift.
-- kept
with centred as (
    select
        *,
        first_step + (points - 1) / 2 - (sum(points) over series + 1) / 2 as step_offset,
        mean - sum(points * mean) over series / sum(points) over series as mean_offset
    from segments
    window series as (partition by series_key)
),

-- The moments of a whole series are those within its levels plus those between them.
whole as (
    select
        series_key,
        lane_key,
        sum(points)::integer as points,
        min(first_position) as first_position,
        max(last_position) as last_position,
        arg_min(level, first_step) as first_level,
        arg_max(level, first_step) as last_level,
        sum(step_moment + points * step_offset ** 2) as steps,
        sum(cross_moment + points * step_offset * mean_offset) as crossed,
        sum(score_moment + points * mean_offset ** 2) as scored
    from centred
    group by series_key, lane_key
),

drift as (
    select series_key, sum(size) as drift from changes where is_gradual group by series_key
),

alarms as (
    select series_key, count(*) as false_alarms from dips group by series_key
)

select
    whole.* exclude (steps, crossed, scored),
    if(points > 1, crossed / steps, null) as slope,
    if(
        points > 2, sqrt(greatest(scored - crossed ** 2 / steps, 0) / (points - 2) / steps), null
    ) as slope_error,
    coalesce(drift, 0) as drift,
    coalesce(false_alarms, 0) as false_alarms
from whole
left join drift using (series_key)
left join alarms using (series_key)
