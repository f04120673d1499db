-- Intervals and tests for a few runs. DuckDB has no quantiles of distributions.

-- The z that a standard normal exceeds with probability p, for p up to a half. This is Abramowitz
-- and Stegun's formula 26.2.22, which is within 0.003.
create macro analysis.normal_quantile(p) as
    sqrt(-2 * ln(p)) - (2.30753 + 0.27061 * sqrt(-2 * ln(p)))
    / (1 + 0.99229 * sqrt(-2 * ln(p)) + 0.04481 * -2 * ln(p));

-- The value of Student's t that is as rare as z, by Wallace's formula. It errs on the large side.
create macro analysis.t_quantile(z, freedom) as sqrt(
    -- The cap only keeps exp() finite.
    freedom * (exp(least((z * (8 * freedom + 3) / (8 * freedom + 1)) ** 2 / freedom, 50)) - 1)
);

-- Every interval is a 95% one.
create macro analysis.interval_z() as 1.96::double;

-- The t at which one of so many tests fails. They share the gate's rate of false failures, and a
-- rule's confidence_sigma moves the bar in proportion.
create macro analysis.failing_t(tests, freedom, confidence_sigma) as analysis.t_quantile(
    analysis.normal_quantile(analysis.false_failure_rate() / tests)
    * coalesce(confidence_sigma / analysis.default_confidence_sigma(), 1),
    freedom
);

-- Allowing for the host can at most double a change, so that a suite that got faster makes no
-- regression of a test that stayed as it was.
create macro analysis.host_allowed(adjusted, plain) as
    greatest(least(adjusted, greatest(2 * plain, 0)), least(2 * plain, 0));
