-- How far a series strays by chance.
--
-- DuckDB evaluates a macro's argument wherever it is named, even once for each element of a list.
-- So callers give these columns or slices.

-- The standard deviation of values centred on zero, whatever their outliers. Each quantile of their
-- sizes is divided by its value for normal noise, and used once it can leave a step or two out. The
-- upper ones are there because a two-speed test looks quiet to the median.
create macro analysis.robust_sd(deviations, most_quantiles := 3) as greatest(
    list_max([
        quantile / [0.6745, 1.036, 1.44][which]
        for quantile, which in list_aggregate(
            [abs(each) for each in deviations], 'quantile_disc', [0.5, 0.7, 0.85]
        )[:case when len(deviations) >= 14 then most_quantiles when len(deviations) >= 8
            then 2 else 1 end]
    ]),
    analysis.least_spread()
);

-- An aggregate: the standard deviation of normal values centred on zero, from their median size.
create macro analysis.median_sd(deviation) as median(abs(deviation)) / 0.6745;

-- An aggregate: how the typical test moved, or 0 when there are too few tests to tell.
create macro analysis.host(move) as if(count(move) >= analysis.smallest_suite(), median(move), 0);

create macro analysis.differences(scores) as [each - scores[step - 1] for each, step in scores][2:];

-- A spread from few samples, drawn towards what is usual as if that had been seen in some more.
create macro analysis.shrunk(own, samples, usual, weight) as greatest(
    sqrt((samples * coalesce(own, 0) ** 2 + weight * usual ** 2) / (samples + weight)),
    analysis.least_spread()
);

-- How far out the next outlier may be, given the two worst so far and the least to expect.
create macro analysis.record_size(two_worst) as
    coalesce(sqrt(list_avg([greatest(each, 0) ** 2 for each in two_worst])), 0);

create macro analysis.next_outlier(record, first_outlier) as sqrt(
    first_outlier ** 2
    + (record * (1 + least(analysis.record_growth() * record, analysis.most_record_growth()))) ** 2
);

-- One row per track and period, counted back from its end by `age`, with the spread there. It comes
-- from differences, which steps hardly disturb: between commits and, in a short history, between
-- pull requests and their baselines. Each outlier spoils two, so the top quantile is left out.
create macro analysis.measure_spreads(tracks) as table
with periods as (
    select
        track, suite_key, is_timed,
        unnest(range(greatest(len(scores) - 1, 0) // analysis.period() + 1)) as age,
        len(scores) - age * analysis.period() as last_step,
        greatest(last_step - analysis.period(), 0) + 1 as first_step,
        -- The oldest period is short, so it reaches into the next.
        scores[first_step:first_step + analysis.period() - 1] as sampled,
        pair_differences
    from query_table(tracks)
),

differenced as materialized (
    select
        * exclude (sampled, pair_differences),
        list_concat(analysis.differences(sampled), pair_differences) as differences
    from periods
),

measured as (
    select
        * exclude (differences),
        len(differences) as samples,
        -- One difference alone may be the very change that is to be judged.
        if(samples > 1, analysis.robust_sd(differences, 2) / sqrt(2), null) as own
    from differenced
)

select
    track, age, first_step, last_step, samples,
    analysis.shrunk(
        own,
        if(own is null, 0, samples),
        case
            when count(own) over suite >= analysis.smallest_suite() then median(own) over suite
            when samples >= analysis.fewest_samples() then own
            else analysis.assumed_spread()
        end,
        if(samples < analysis.dozen(), analysis.fewest_samples(), 0)
    ) as spread
from measured
window suite as (partition by suite_key, is_timed, age);

-- How much better `level` explains a score than `other` does, as a log-likelihood ratio under
-- Student's t with two degrees of freedom, for which one outlier counts for little.
create macro analysis.evidence_for(level, other, score, spread) as
    1.5 * ln((2 * spread ** 2 + (score - other) ** 2) / (2 * spread ** 2 + (score - level) ** 2));

-- How far the better half of some runs lie behind the best of them.
create macro analysis.gaps(scores) as
    [
        list_max(scores) - each for each in list_reverse_sort(scores)[
            2:greatest((len(scores) + 1) // 2, 2)
        ]
    ];
