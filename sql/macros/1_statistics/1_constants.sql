-- The constants of the model in docs/detection.md. Sizes are in log units, in which 0.05 is about
-- 5%. Those marked "tuned" come from replaying real histories.

-- The defaults of the settings that benchhouse.toml can change.
create macro analysis.default_min_change_pct() as 2.5::double;
create macro analysis.default_confidence_sigma() as 5::double;
create macro analysis.default_confirm_runs() as 4;

-- What CI bots flag. A drop of this size that is not real is reported as noisy.
create macro analysis.naive_alarm_pct() as -5;

-- A slowdown that nobody should merge unawares: a test that takes a tenth longer.
create macro analysis.large_drop() as ln(1.1);

-- A step or position after every real one.
create macro analysis.beyond() as 2147483647;

-- Counts of points

-- The commits that one window decides, which bounds the cost of a new run.
create macro analysis.window_commits() as 256;

-- The points on either side of a step that are its evidence, and so the overlap of windows.
create macro analysis.reach() as 32;

-- The points over which noise is measured. A shorter window joins the one before.
create macro analysis.period() as 64;

-- Fewer values than this make no streak: they count only if they are beyond the worst outliers.
create macro analysis.shortest_streak() as 4;

-- Steps are sought over three widths: shortest_streak, this, and reach. With fewer points than
-- this a history is short, and its noise leans on the suite's.
create macro analysis.dozen() as 12;

-- With fewer tests than this, a slow host cannot be told from a commit that slows them all.
create macro analysis.smallest_suite() as 8;

-- A figure needs this many samples before it counts as measured.
create macro analysis.fewest_samples() as 3;

-- A step is usually placed within this many commits, and nearly always within twice as many.
create macro analysis.misplaced_commits() as 3;

-- Noise

-- The spread assumed of a test of which nothing is known, and the least that any is granted.
create macro analysis.assumed_spread() as 0.025::double;
create macro analysis.least_spread() as 0.001::double;

-- A value this many spreads from its level is no ordinary noise.
create macro analysis.outlier_sigmas() as 3;

-- The deeper a test's record outlier, the further the next may pass it: by this much of its depth
-- for each log unit of it, and at most by so many times its depth (both tuned).
create macro analysis.record_growth() as 3.5::double;
create macro analysis.most_record_growth() as 1.5::double;

-- The deepest outlier that is expected of a timed test that has had none (tuned).
create macro analysis.first_outlier() as 0.065::double;

-- A history of n points may have yet to show an outlier of this over n.
create macro analysis.unseen_outlier() as 0.4::double;

-- With no history, a run may be off by this many times the scatter of its own rounds, within these
-- bounds. On a busy host the best round of a run is now and then three times as slow as usual.
create macro analysis.outlier_per_scatter() as 10;
create macro analysis.assumed_outlier(size) as least(greatest(size, 0.12), 2)::double;

-- Means of a dozen points show low-frequency noise if they scatter this many times as much as those
-- of independent runs would. Steps alone come near that.
create macro analysis.low_frequency_onset() as 1.07::double;

-- It makes a level unsure by this many times the scatter that it adds to means of
-- a dozen points, up to a limit (both tuned).
create macro analysis.low_frequency_margin() as 4;
create macro analysis.most_low_frequency() as 0.018::double;

-- Hosts and peers

-- A test follows the host with a slope of 1, give or take this, until its own runs say otherwise.
create macro analysis.sensitivity_spread() as 0.5::double;

-- A busy host moves a whole suite by up to the first of these, and another host by the second.
create macro analysis.busy_host_move() as 0.08::double;
create macro analysis.other_host_move() as 0.15::double;

-- The most tests from which one is predicted (tuned), sought among so many with like names.
create macro analysis.most_peers() as 8;
create macro analysis.peer_candidates() as 64;

-- A peer's weight is this power of its correlation, and its move counts up to so many spreads
-- (both tuned).
create macro analysis.peer_power() as 4;
create macro analysis.peer_clip_sigmas() as 5;

-- Steps

-- While steps are sought, points are clipped to this many spreads from a running median (tuned).
create macro analysis.clip_sigmas() as 1.5::double;

-- A contrast of this many standard errors proposes a step, which the comparison must then accept.
create macro analysis.proposal_sigmas() as 3.5::double;

-- Two or three points amid a history are a level only if they are this far out, as there are many
-- places at which chance could have put them.
create macro analysis.brief_level_size() as 0.2::double;

-- A step of n spreads may lie this over n commits from the suite's step that it is part of.
create macro analysis.exact_step_sigmas() as 16;

-- The share of a step that a slope must account for to make it part of a drift.
create macro analysis.drift_share() as 1 / 3;

-- A drop has recovered when at most this share of it is left, or twice that if its size is unsure.
create macro analysis.recovered_share() as 0.25::double;

-- The gate

-- The nominal share of checks of unchanged code that may fail. The bound on it is a loose one.
create macro analysis.false_failure_rate() as 0.02::double;

-- Against a history the worst outliers guard one run too, so this share of the sigmas will do.
create macro analysis.single_run_share() as 0.82::double;

-- Every interval is a 95% one. A check passes on a looser bound, as all of its tests must meet it.
create macro analysis.interval_sigmas() as 1.96::double;
create macro analysis.passing_sigmas() as 1.4::double;

-- A caller that looks again after every pair has about this many independent chances to err, and
-- passes on this stricter bound (both tuned).
create macro analysis.repeated_looks() as 8;
create macro analysis.repeated_passing_sigmas() as 3::double;

-- Pull requests

-- A culprit is based at most this many commits before its drop, or so many if its merge is unknown.
create macro analysis.longest_review() as 60;
create macro analysis.longest_unplaced_review() as 8;
