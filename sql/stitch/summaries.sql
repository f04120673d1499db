-- One row per series that has points: its ends, its overall slope and its drift.
-- kept
with whole as (
    select
        series_key,
        lane_key,
        sum(points)::integer as points,
        min(first_position) as first_position,
        max(last_position) as last_position,
        arg_min(level, first_position) as first_level,
        arg_max(level, first_position) as last_level,
        arg_max(points, first_position) as last_level_points,
        analysis.pooled_moments(moments, points, middle_step) as moments
    from segments
    group by series_key, lane_key
),

drifts as (
    select
        series_key,
        coalesce(sum(size) filter (is_gradual), 0) as drift,
        list(if(is_gradual, size, 0) order by position desc)[:2] as last_steps,
        arg_max(points_before, position) as last_tread
    from changes
    group by series_key
),

alarms as (
    select series_key, count(*) as false_alarms from analysis.dips group by series_key
)

select
    whole.* exclude (moments),
    if(points > 1, moments.crossed / moments.stepped, null) as slope,
    case when points > 2
        then analysis.slope_error(moments.stepped, moments.crossed, moments.scored, points - 2)
    end as slope_error,
    coalesce(drift, 0) as drift,
    -- It is still going if its last two steps went its way, and the next is not long overdue.
    coalesce(
        abs(drift) >= min_size
        and list_min([sign(drift) * step for step in last_steps])
        >= analysis.live_drift_share() * min_size
        and last_level_points <= analysis.flat_treads() * last_tread,
        false
    ) as is_drifting,
    coalesce(false_alarms, 0) as false_alarms
from whole
inner join (select series_key, min_size from noise) using (series_key)
left join drifts using (series_key)
left join alarms using (series_key)
