-- Quantiles, which DuckDB lacks.

-- The z that a standard normal exceeds with probability p, for p up to a half. This is Abramowitz
-- and Stegun's formula 26.2.22, which is within 0.003.
create macro analysis.normal_quantile(p) as
    sqrt(-2 * ln(p)) - (2.30753 + 0.27061 * sqrt(-2 * ln(p)))
    / (1 + 0.99229 * sqrt(-2 * ln(p)) + 0.04481 * -2 * ln(p));

-- The value of Student's t that is as rare as z, by Wallace's formula. It errs on the large side.
create macro analysis.t_quantile(z, freedom) as
    sqrt(freedom * (exp(least((z * (8 * freedom + 3) / (8 * freedom + 1)) ** 2 / freedom, 50)) - 1));

-- Every interval is a 95% one.
create macro analysis.interval_z() as 1.96::double;
