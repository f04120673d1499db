-- One row per series and level, with the sums from which a slope within the level is worked out.
-- kept
with starts as (
    select series_key, first_step, is_fixed, sigma from steps
    union all
    select series_key, first_step, false, sigma from tails
),

stretches as (
    select *, lead(first_step, 1, 2147483647) over (partition by series_key order by first_step) as next_step
    from starts
),

scored as (
    select series_key, points.lane_key, position, step, adjustment, analysis.score(value, scale) as score
    from points
    inner join subjects using (series_key)
)

select
    stretches.series_key,
    lane_key,
    first_step,
    is_fixed,
    sigma,
    min(position) as first_position,
    max(position) as last_position,
    count(*)::integer as points,
    median(score + adjustment) as level,
    avg(score + adjustment) as mean,
    regr_sxx(score + adjustment, step) as step_moment,
    regr_sxy(score + adjustment, step) as cross_moment,
    regr_syy(score + adjustment, step) as score_moment,
    regr_sxy(score, step) as raw_cross_moment,
    regr_syy(score, step) as raw_score_moment
from stretches
inner join scored on stretches.series_key = scored.series_key and step >= first_step and step < next_step
group by all
