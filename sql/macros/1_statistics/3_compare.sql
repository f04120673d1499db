-- The one comparison behind every verdict. A step, the latest commits, a pull request, repeats and
-- `compare` differ only in the rows that they pass to it.
--
-- Published macros call it, so it uses CASE rather than if(), which DuckDB 1.4 cannot bind.

-- A busy host only ever slows a run, so among repeats the best says most. Many are given a margin
-- against one lucky run.
create macro analysis.level_of(scores, uses_best) as case
    when uses_best then list_reverse_sort(scores)[1 + (len(scores) - 1) // 8]
    else list_median(scores)
end;

-- The Kullback-Leibler divergence of a share q from a smaller share p. By Chernoff's bound, n
-- values reach q by chance with a probability of at most exp(-n times this).
create macro analysis.divergence(q, p) as case
    when q <= p then 0
    when q = 1 then -ln(p)
    else q * ln(q / p) + (1 - q) * ln((1 - q) / (1 - p))
end;

-- The standard errors at which one of so many comparisons errs at most at the gate's rate, by the
-- same bound. A rule's confidence_sigma moves the bar in proportion.
create macro analysis.gate_sigmas(comparisons, confidence_sigma) as
    sqrt(2 * ln(comparisons / analysis.false_failure_rate()))
    * confidence_sigma / analysis.default_confidence_sigma();

-- Each row of `pairs` has two lists of scores, `before` and `after`; their noise, as `spread`,
-- `low_frequency`, `slow_outlier` and `fast_outlier`; and the bar, as `min_size` and `sigmas`.
-- Levels are medians, or the best runs if `near_best` says how near to one another run is like it.
--
-- A change is credible if it reaches min_size and so many standard errors, and outliers cannot
-- explain it: it is beyond the worst of them, or too long a streak. `strength` is 1 where it just
-- is.
create macro analysis.compare(pairs, near_best := null::double) as table
with levels as (
    select
        *,
        near_best is not null as uses_best,
        analysis.level_of(before, uses_best) as level_before,
        analysis.level_of(after, uses_best) as level_after
    from query_table(pairs)
),

sized as (
    select
        *,
        level_after - level_before as size,
        greatest(spread * sqrt(1 / len(before) + 1 / len(after)), low_frequency) as error,
        -- The odd side is the one that chance may have made: the shorter, or else the slower.
        case
            when uses_best or len(after) = len(before) then size < 0
            else len(after) < len(before)
        end as is_after_odd
    from levels
),

sides as (
    select
        *,
        case when is_after_odd then after else before end as odd,
        case when is_after_odd then before else after end as usual,
        case when is_after_odd then level_before else level_after end as usual_level,
        case when is_after_odd = (size < 0) then -1 else 1 end as way,
        case when way < 0 then slow_outlier else fast_outlier end as outlier,
        -- A value resembles the odd side if it is this far out: past halfway. Among repeats a slow
        -- run is expected, and counts only if it is near the odd side's best.
        greatest(abs(size) / 2, abs(size) - near_best) as far
    from sized
),

weighed as (
    select
        *,
        least(way * (list_min(odd) - usual_level), way * (list_max(odd) - usual_level)) as mildest,
        case when len(odd) >= analysis.shortest_streak() then len(odd) * analysis.divergence(
            len([1 for each in odd if way * (each - usual_level) > far]) / len(odd),
            (
                len([1 for each in usual if way * (each - usual_level) > far]) + 0.5
            ) / (len(usual) + 1)
        ) end as streak,
        greatest(min_size, sigmas * error) as least_size
    from sides
)

select
    * exclude (
        uses_best, is_after_odd, odd, usual, usual_level, way, outlier, far, mildest, streak,
        least_size
    ),
    greatest(least_size, case when streak is null then outlier end) as limit_size,
    least(
        abs(size) / least_size,
        greatest(mildest / greatest(outlier, least_size), sqrt(2 * streak) / sigmas)
    )::float as strength,
    -- Unlike a median, the best of many runs is hardly surer than the gap to the next best.
    size - analysis.interval_sigmas() * greatest(error, uses_best::integer * spread) as low,
    2 * size - low as high,
    case when strength < 1 then 'same' when size < 0 then 'worse' else 'better' end as outcome
from weighed;

-- What a check says of a comparison. `worst` is the worst change that the evidence leaves open,
-- `measured` the change before any adjustment, and `host` the move of the whole suite. It passes
-- only if a drop of `large_size` is ruled out.
create macro analysis.check_verdict(
    outcome, worst, measured, host, min_size, large_size, same_host
) as case
    -- Nothing is called worse or better unless its own values are.
    when outcome = 'worse' and measured <= -min_size then 'regression'
    when outcome = 'better' and measured >= min_size then 'improved'
    when same_host and greatest(host, measured) <= -analysis.busy_host_move() then 'suite_wide'
    when least(worst, greatest(host, measured)) <= -greatest(large_size, min_size)
        then 'inconclusive'
    when analysis.pct(measured) <= analysis.naive_alarm_pct() then 'noisy'
    else 'unchanged'
end;
