-- One row per slot: a first estimate of how fast the whole suite ran, or 0 with too few tests.
--
-- It is the median test's distance from its own level. Levels are not fitted yet, so each test's
-- median over a block of 16 slots stands in, and blocks are chained by the typical test's move from
-- one to the next. A rolling median would instead lose the slow part of the host's noise.
with slot_blocks as (
    select
        slot,
        lane_key,
        -- An era's last few slots join the block before them.
        (era + 16 * least(
            (slot - era) // 16, greatest(count(*) over (partition by era) // 16 - 1, 0)
        ))::integer as block
    from eras
),

votes as not materialized (
    select series_key, slot, block, score
    from scores
    inner join slot_blocks using (slot)
    where is_voter
),

levels as materialized (
    select series_key, block, median(score) as level from votes group by series_key, block
),

block_moves as materialized (
    select
        series_key,
        block,
        level - lag(level) over (partition by series_key order by block) as move
    from levels
),

middles as materialized (
    select block, median(move) as middle, 4 * mad(move) + 1e-9 as reach
    from block_moves
    group by block
),

-- Errors add up along the chain, and real changes are mostly slowdowns. So a test that changed is
-- left out of the links on either side too, into which part of its step may have leaked.
steady_moves as (
    select block, move
    from block_moves
    inner join middles using (block)
    window nearby as (
        partition by series_key order by block rows between 1 preceding and 1 following
    )
    qualify max(abs(move - middle) / reach) over nearby <= 1
),

-- A mean, because its errors cancel from link to link where a median's do not.
links as (
    select block, coalesce(if(count(move) >= 4, avg(move), middle), 0) as move
    from middles
    left join steady_moves using (block)
    group by block, middle
),

chain as (
    select
        slot,
        sum(if(slot = first_slot, move, 0)) over (partition by lane_key order by slot) as base
    from (select *, min(slot) over (partition by block) as first_slot from slot_blocks)
    inner join links using (block)
),

distances as materialized (
    select slot, median(score - level) as distance
    from votes
    inner join levels using (series_key, block)
    group by slot
    having count(*) >= analysis.smallest_suite()
)

select eras.*, coalesce(base + distance, 0) as host, distance is not null as is_measured
from eras
left join chain using (slot)
left join distances using (slot)
