-- Fitting steps. Detection does this twice, so the parts are macros over tables given by name.
--
-- A series is cut into pieces, each a row with series_key, first_step, points, weight (the sum of
-- inverse variances) and total (of weight times score). The other columns govern the boundary at
-- the piece's start: is_fixed, or else needed_sigma, min_size, min_points, spike and wander.

-- Makes pieces of `blocks`, which have series_key, era, first_step, points, weight and total. Most
-- of a history is flat, so each 32 points whose blocks agree, by a chi-squared test, become one
-- piece at once. That spares merge_pieces five sixths of its work.
create macro analysis.first_pieces(blocks) as table
with spans as (
    select
        series_key,
        era,
        (first_step - 1) // 32 as span,
        min(first_step) as span_step,
        sum(total * total / weight) - sum(total) ** 2 / sum(weight)
        < count(*) - 1 + 2 * sqrt(2 * count(*) - 2) as is_flat
    from query_table(blocks)
    group by all
),

pieces as (
    select
        blocks.series_key,
        blocks.era,
        if(is_flat, span_step, first_step) as start,
        sum(points)::integer as points,
        sum(weight) as weight,
        sum(total) as total
    from query_table(blocks) as blocks
    inner join spans
        on
            blocks.series_key = spans.series_key
            and blocks.era = spans.era
            and (first_step - 1) // 32 = span
    group by all
)

select
    series_key,
    start as first_step,
    points,
    weight,
    total,
    start = min(start) over (partition by series_key, era) as is_fixed
from pieces;

-- Joins neighbouring pieces, least different first, until every boundary left is significant.
create macro analysis.merge_pieces(pieces) as table
with recursive rounds as (
    select
        series_key, first_step, points, weight, total,
        is_fixed, needed_sigma, min_size, min_points, spike, wander,
        0::double as sigma,
        false as is_settled
    from query_table(pieces)
    union all
    (
        with compared as (
            select
                * exclude (sigma),
                abs(total / weight - lag(total / weight) over series) as size,
                size / sqrt(
                    wander + analysis.level_variance(weight, points, spike)
                    + lag(analysis.level_variance(weight, points, spike)) over series
                ) as sigma,
                -- Two points will do for the level that a history starts at.
                lag(points < if(is_fixed, least(min_points, 2), min_points)) over series
                or points < min_points as is_short
            from rounds
            where not is_settled
            window series as (partition by series_key order by first_step)
        ),

        -- The jitter breaks ties, or a constant series would lose just one boundary in each round.
        weak as (
            select
                *,
                if(
                    not is_fixed and (sigma < needed_sigma or size < min_size or is_short),
                    round(sigma, 3) + (first_step::bigint * 40503 % 65536) * 1e-8,
                    'infinity'
                ) as strength
            from compared
        )

        select
            series_key,
            first_step,
            if(absorbs, points + next_points, points),
            if(absorbs, weight + next_weight, weight),
            if(absorbs, total + next_total, total),
            is_fixed, needed_sigma, min_size, min_points, spike, wander, sigma,
            isinf(weakest)
        from (
            select
                *,
                lead(points) over series as next_points,
                lead(weight) over series as next_weight,
                lead(total) over series as next_total,
                lead(strength, 1, 'infinity') over series as next_strength,
                next_strength < least(strength, lead(strength, 2) over series) as absorbs,
                strength < least(next_strength, lag(strength) over series) as is_absorbed,
                min(strength) over (
                    series rows between unbounded preceding and unbounded following
                ) as weakest
            from weak
            window series as (partition by series_key order by first_step)
        )
        where not is_absorbed
    )
)

select * exclude (is_settled) from rounds where is_settled;

-- Moves each boundary between merged pieces to its likeliest point. A commit at which other tests
-- moved by a similar size is likelier, which is what places a step in a noisy test exactly.
-- `scores` has series_key, step, slot, score and noise.
create macro analysis.locate_steps(pieces, scores) as table
with boundaries as (
    select
        series_key,
        first_step,
        is_fixed,
        sigma,
        lag(total / weight) over series as before,
        total / weight as after,
        -- A step that stands far out of the noise is within a block or two of its boundary.
        if(abs(after - before) * sqrt(weight / points) > 5, 6, 16) as reach,
        greatest(first_step - reach, lag(first_step) over series) as reach_from,
        first_step + least(reach, points) as reach_to
    from query_table(pieces)
    window series as (partition by series_key order by first_step)
),

nearby as (
    select *, unnest(range(reach_from, reach_to))::integer as step
    from boundaries
    where not is_fixed
),

-- The log-likelihood that each point is the first at the new level, up to a constant.
profiles as (
    select
        series_key, first_step, step, slot, sigma,
        after - before as size,
        sum(
            analysis.log_likelihood((score - before) / (0.8 * noise))
            - analysis.log_likelihood((score - after) / (0.8 * noise))
        ) over (
            partition by series_key, first_step order by step
            rows between unbounded preceding and 1 preceding
        ) as likelihood
    from query_table(scores)
    inner join nearby using (series_key, step)
    qualify likelihood is not null
),

chances as (
    select *, odds / sum(odds) over (partition by series_key, first_step) as chance
    from (
        select
            *,
            exp(likelihood - max(likelihood) over (partition by series_key, first_step)) as odds
        from profiles
    )
    qualify chance > 1e-5
),

-- Sizes are binned so that a suite-wide step does not compare every test with every other.
crowds as (
    select
        slot,
        sign(size) * 1.2 ** round(log(1.2, abs(size))) as crowd_size,
        sum(chance) as crowd
    from chances
    group by all
),

supported as (
    select
        series_key, first_step, step, size, sigma,
        chance * (
            0.02 - chance
            + sum(crowd * if(analysis.is_similar(size, crowd_size), 1, 0.05))
        ) as support
    from chances
    inner join crowds using (slot)
    group by series_key, first_step, step, size, sigma, chance
),

located as (
    select series_key, arg_max(step, (support::float, -step)) as step, size, sigma
    from supported
    group by series_key, first_step, size, sigma
    union all
    select series_key, first_step, null, null from boundaries where is_fixed
)

select
    series_key,
    step as first_step,
    lead(step, 1, analysis.beyond()) over (partition by series_key order by step) as next_step,
    bool_or(size is null) as is_fixed,
    arg_max(size, sigma) as size,
    max(sigma) as sigma
from located
group by series_key, step;
