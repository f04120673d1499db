-- Aggregates: standard deviations of values centred on zero that ignore outliers. Each quantile is
-- divided by its value for normal noise, and used once it can leave a step or two out. The upper
-- ones are there because a two-speed test looks quiet to the median.
create macro analysis.quantile_sd(quantiles, count) as greatest(
    quantiles[1] / 0.6745,
    if(count >= 4, quantiles[2] / 1.036, 0),
    if(count >= 14, quantiles[3] / 1.44, 0)
);

create macro analysis.robust_sd(deviation) as
    analysis.quantile_sd(quantile_disc(abs(deviation), [0.5, 0.7, 0.85]), count(deviation));

-- For differences, of which each stall spoils two.
create macro analysis.core_sd(deviation) as
    analysis.quantile_sd(quantile_disc(abs(deviation), [0.5, 0.7]), count(deviation));

-- The variance of a level fitted to `points` points whose inverse variances sum to `weight`. The
-- second term is the chance that a short stretch is only a streak of the test's usual spikes.
create macro analysis.level_variance(weight, points, spike) as
    1 / weight + if(points < 8, (spike / points) ** 2, 0);

-- The log-likelihood of a deviation, in units of its noise, under Student's t with four degrees of
-- freedom: one stall counts for little.
create macro analysis.log_likelihood(z) as -2.5 * ln(1 + z * z / 4);

create macro analysis.is_similar(size, other_size) as size / other_size between 0.5 and 2;

-- An aggregate: the slope of a test on the host, given what the test does in `excess` of it. The
-- slope is shrunk towards 1, with a prior standard deviation of 0.5, until the host has moved.
create macro analysis.sensitivity(excess, host) as analysis.clamp(
    1 + sum(excess * host) / (sum(host * host) + avg(excess * excess) / 0.5 ** 2 + 1e-9), 0, 4
);

-- An aggregate: how the typical test moved, or 0 when there are too few tests to tell.
create macro analysis.host(move) as if(count(move) >= analysis.smallest_suite(), median(move), 0);

-- Noise estimated from few samples is inflated, much as Student's t would inflate it.
create macro analysis.inflated(noise, samples) as
    (1 + 2 / greatest(samples, 1)) * greatest(noise, analysis.least_noise());
