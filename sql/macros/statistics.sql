-- DuckDB evaluates a macro's argument wherever it is named, even once for each element of a list.
-- So these name theirs outside of lambdas, and callers give them columns or slices.

-- The standard deviation of values centred on zero, whatever their outliers. Each quantile of their
-- sizes is divided by its value for normal noise, and used once it can leave a step or two out. The
-- upper ones are there because a two-speed test looks quiet to the median.
create macro analysis.quantile_sd(quantiles, count) as list_max([
    quantile / [0.6745, 1.036, 1.44][which]
    for quantile, which in quantiles[:case
        when count >= analysis.samples_for_p85() then 3
        when count >= analysis.samples_for_p70() then 2
        else 1
    end]
]);

-- An aggregate: that standard deviation, of a column.
create macro analysis.robust_sd(deviation) as
    analysis.quantile_sd(quantile_disc(abs(deviation), [0.5, 0.7, 0.85]), count(deviation));

-- The same of a list around a centre, and never zero.
create macro analysis.list_noise(deviations, centre) as greatest(
    analysis.quantile_sd(
        list_aggregate(
            [abs(each - centre) for each in deviations], 'quantile_disc', [0.5, 0.7, 0.85]
        ),
        len(deviations)
    ),
    analysis.least_noise()
);

-- The same from differences, of which each stall spoils two, so the top quantile is left out.
create macro analysis.difference_noise(differences) as greatest(
    analysis.quantile_sd(
        list_aggregate([abs(each) for each in differences], 'quantile_disc', [0.5, 0.7]),
        len(differences)
    ) / sqrt(2),
    analysis.least_noise()
);

-- An aggregate: the standard deviation of normal values centred on zero, from their median size.
create macro analysis.median_sd(deviation) as median(abs(deviation)) / 0.6745;

-- A spread taken from few samples counts for more, much as Student's t would have it.
create macro analysis.inflation(samples) as
    1 + analysis.few_samples() / (samples + analysis.few_samples());

-- Of a column, and never a slice, since it is named in a lambda.
create macro analysis.differences(scores) as [each - scores[step - 1] for each, step in scores][2:];

-- The Kullback-Leibler divergence of a share q from a smaller share p. By Chernoff's bound, n runs
-- reach q by chance with a probability of at most exp(-n times this).
create macro analysis.divergence(q, p) as case
    when q <= p then 0
    when q = 1 then -ln(p)
    else q * ln(q / p) + (1 - q) * ln((1 - q) / (1 - p))
end;

-- The log-likelihood of a deviation, in units of its noise, under Student's t with two degrees of
-- freedom: one stall counts for little.
create macro analysis.log_likelihood(z) as -1.5 * ln(1 + z * z / 2);

-- How much better `level` explains a score than `other` does, as a log-likelihood ratio.
create macro analysis.evidence_for(level, other, score, noise) as
    analysis.log_likelihood((score - level) / noise)
    - analysis.log_likelihood((score - other) / noise);

-- The sums from which a line is fitted to consecutive scores: their mean, and the centred sums of
-- step * step (`stepped`), step * score (`crossed`) and score * score (`scored`).
create macro analysis.moments(scores) as {
    mean: list_avg(scores),
    stepped: len(scores) * (len(scores)::double ** 2 - 1) / 12,
    crossed: list_sum([score * step for score, step in scores])
    - list_sum(scores) * (len(scores) + 1) / 2,
    scored: len(scores) * list_var_pop(scores)
};

-- The standard error of that line's slope, crossed / stepped.
create macro analysis.slope_error(stepped, crossed, scored, freedom) as
    sqrt(greatest(scored - crossed ** 2 / stepped, 1e-12) / freedom / stepped);

-- An aggregate: how the typical test moved, or 0 when there are too few tests to tell.
create macro analysis.host(move) as if(count(move) >= analysis.smallest_suite(), median(move), 0);

-- An aggregate: how many times wider than usual a run's tests scattered, given each one's sigmas.
create macro analysis.run_noise_scale(z) as
    if(count(z) >= analysis.smallest_suite(), greatest(analysis.median_sd(z), 1), 1);

-- An aggregate: the moments of consecutive stretches, as those within them plus those between.
create macro analysis.pooled_moments(moments, points, middle_step) as {
    mean: sum(points * moments.mean) / sum(points),
    stepped: sum(moments.stepped + points * middle_step ** 2)
    - sum(points * middle_step) ** 2 / sum(points),
    crossed: sum(moments.crossed + points * middle_step * moments.mean)
    - sum(points * middle_step) * sum(points * moments.mean) / sum(points),
    scored: sum(moments.scored + points * moments.mean ** 2)
    - sum(points * moments.mean) ** 2 / sum(points)
};
