-- The gate's constants. Sizes are in log units, in which 0.08 is about 8%.

-- The share of checks of unchanged code that may fail on the evidence of repeats or samples.
create macro analysis.false_failure_rate() as 0.01::double;

-- With this many runs of each side, their spread alone is the noise. With fewer, a test that has
-- two speeds too often lands on one for each side. It is also benchstat's least.
create macro analysis.enough_repeats() as 4;

-- With one more than that, a 10% drop shows in a test whose runs vary by 2%.
create macro analysis.advised_repeats() as 5;

-- A speed that a side shows in fewer than this share of its runs is not one of its usual ones.
create macro analysis.rare_share() as 0.15::double;

-- The rounds of one process share its memory layout and its neighbours, so more than this many
-- say nothing further about the next process.
create macro analysis.independent_samples() as 30;

-- Hosts differ test by test, in disks and caches, which no sample from within one of them shows.
create macro analysis.assumed_noise_between_hosts() as 0.05::double;

-- A spread that comes without a count is trusted like that of this many samples, as is the most.
create macro analysis.trusted_samples() as 10;

-- A drop that nobody should merge unawares: a test that takes a tenth longer.
create macro analysis.large_drop() as ln(1.1);

-- Advice to measure again aims this far past the limit, as the next runs are noisy too.
create macro analysis.advice_margin() as 1.5::double;

-- Moves of the whole suite. One busy host makes the first. Two hosts of one kind often differ by
-- the second, and hosts of different kinds by the third.
create macro analysis.busy_host_move() as 0.08::double;
create macro analysis.other_host_move() as 0.15::double;
create macro analysis.unknown_host_move() as 0.25::double;

-- A move of the suite is past chance at this many standard deviations of its earlier moves, and
-- this many times the size that one in fifty of them reached.
create macro analysis.suite_sigma() as 4;
create macro analysis.suite_record_margin() as 1.2::double;

-- With fewer commits than this, a runner's history shows neither its noise nor its hosts.
create macro analysis.short_history() as 8;
