-- One row per slot with enough timed tests: a first estimate of how fast the whole suite ran.
--
-- It is the median test's distance from its own level. Levels are not fitted yet, so each test's
-- median over a block of 16 slots stands in, and blocks are chained by the median test's move from
-- one to the next. A rolling median would instead lose the slow part of the host's noise.
with blocks as (
    select
        lane_key,
        position,
        -- An era's last few slots join the block before them.
        era + 16 * least(
            (position - era) // 16,
            greatest((count(*) over (partition by lane_key, era)) // 16 - 1, 0)
        ) as block
    from eras
),

timed as (
    select series_key, lane_key, position, block, score
    from scores
    inner join blocks using (lane_key, position)
    where is_voter
),

levels as (
    select series_key, lane_key, block, median(score) as level from timed group by all
),

moves as (
    select lane_key, block, level - lag(level) over (partition by series_key order by block) as move
    from levels
),

chain as (
    select lane_key, block, sum(coalesce(median(move), 0)) over (partition by lane_key order by block) as base
    from moves
    group by lane_key, block
)

select lane_key, position, base + median(score - level) as host
from timed
inner join levels using (series_key, lane_key, block)
inner join chain using (lane_key, block)
group by lane_key, position, base
having count(*) >= analysis.smallest_suite()
