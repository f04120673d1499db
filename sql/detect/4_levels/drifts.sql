-- One row per step that is part of a drift. Steps fitted to a slope form a staircase whose levels
-- still slope the same way, steeply enough to account for a good part of each step.
-- needs fitted where size is not null
with turns as (
    select *, lag(size, 1, 0) over (partition by track order by first_step) * size <= 0 as is_turn
    from fitted
    where size is not null
),

stairs as materialized (
    select *, sum(is_turn::integer) over (partition by track order by first_step) as staircase
    from turns
),

-- Long flats at either end would hide the slope between them.
segments as (
    select
        track, staircase, sign(size) as way, first_step,
        least(next_step, first_step + analysis.reach()) - 1 as last_step
    from stairs
    union all
    select
        track, staircase, sign(size), greatest(previous_step, first_step - analysis.reach()),
        first_step - 1
    from stairs
    where is_turn
),

-- With the host left in, since a drift of the whole suite looks like the host's.
sums as (
    select
        track, staircase, way, count(*) - 1 as freedom,
        regr_sxx(score, step) as stepped, regr_sxy(score, step) as crossed,
        regr_syy(score, step) as scored
    from (
        select
            segments.*,
            unnest(range(first_step, last_step + 1)) as step,
            unnest(scores[first_step:last_step]) as score
        from like_scores
        inner join segments using (track)
    )
    group by track, staircase, way, first_step
),

slopes as (
    select track, staircase, way * sum(crossed) / sum(stepped) as steepness
    from sums
    group by track, staircase, way
    having
        sum(freedom) > analysis.shortest_streak()
        -- One step alone must slope twice as surely.
        and steepness > analysis.outlier_sigmas() * if(count(*) > 2, 1, 2)
        * sqrt(greatest(sum(scored) / sum(stepped) - steepness ** 2, 1e-12) / sum(freedom))
)

select track, first_step
from stairs
inner join slopes using (track, staircase)
where
    steepness * least(
        (next_step - previous_step) / 2,
        2 * least(first_step - previous_step, next_step - first_step),
        analysis.reach()
    ) >= analysis.drift_share() * abs(size)
