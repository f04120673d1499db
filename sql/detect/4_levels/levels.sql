-- One row per track and level, with the latest of its adjusted scores, against which one more run
-- is judged. An annotation starts them afresh.
-- kept
with annotated as (
    select track, 1 + len([1 for each in positions if each < position]) as first_step
    from adjusted
    inner join analysis.restarts using (runner_key)
    where position between positions[1] and positions[-1]
),

stretches as (
    select *, lead(first_step) over (partition by track order by first_step) as next_step
    from (select track, first_step from fitted union from annotated)
),

sliced as (
    select
        window_key,
        series_key,
        positions[first_step] as first_position,
        coalesce(positions[next_step], analysis.beyond()) as next_position,
        coalesce(next_step - 1, len(scores)) as last_step,
        positions[last_step] as position,
        scores[greatest(first_step, last_step - analysis.reach() + 1):last_step] as latest_scores
    from adjusted
    inner join stretches using (track)
)

select
    window_key, series_key, first_position, next_position, position as last_position, latest_scores,
    cpu
from sliced
inner join window_commits using (window_key, position)
