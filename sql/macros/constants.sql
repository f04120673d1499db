-- Every constant of the model in docs/detection.md, stage by stage. Sizes are in log units, in
-- which 0.05 is about 5%. Those marked "tuned" were chosen by replaying real histories.

-- The defaults of the settings that benchhouse.toml can change.
create macro analysis.default_min_change_pct() as 2.5::double;
create macro analysis.default_confidence_sigma() as 5::double;
create macro analysis.default_confirm_runs() as 4;

-- What CI bots flag. A drop of this size that is not real is reported as noisy.
create macro analysis.naive_alarm_pct() as -5;

-- A step or position after every real one.
create macro analysis.beyond() as 2147483647;

-- Orders verdicts, the gravest first.
create macro analysis.gravity(verdict) as
    list_position(['persistent', 'unconfirmed', 'suite_wide', 'recovered', 'noisy'], verdict);

-- 1. Points

-- The commits that one window decides, which bounds the cost of a new run.
create macro analysis.window_commits() as 256;

-- The points on either side of a step that are its evidence, and so the overlap of windows.
create macro analysis.reach() as 32;

-- The latest points, from which one more run is judged. A shorter window joins the one before.
create macro analysis.recent_points() as 64;

-- 2. Hosts

-- With fewer tests than this, a slow host cannot be told from a commit that slows them all.
create macro analysis.smallest_suite() as 8;

-- The most of a large suite's votes on the host that one function's parametrizations get, or a
-- commit that slowed that function would pass for a slow host.
create macro analysis.family_share() as 1 / 8;

-- Tests follow the host with a slope of 1, give or take the first, and never beyond the second.
create macro analysis.sensitivity_spread() as 0.5::double;
create macro analysis.most_sensitivity() as 4;

-- A difference beyond this many sigmas is a step or a stall, and says nothing of that slope.
create macro analysis.outlier_sigmas() as 3;

-- Two CPU models are a pool once runs have switched between them this often. With fewer switches,
-- a change of the code at one of them would pass for the models' difference.
create macro analysis.pool_switches() as 3;

-- New hardware shows at once, as tests that move this far: most of them, and some each way.
-- A suite that is only slower may be one bad host, so that takes more tests and a second run.
create macro analysis.upheaval_size() as 0.08::double;
create macro analysis.each_way_share() as 0.1::double;
create macro analysis.one_way_share() as 0.75::double;

-- 3. Peers

-- Peers are compared around levels fitted at this share of confidence_sigma and with no wander,
-- because siblings whose shared step that fit missed would explain each other away.
create macro analysis.first_fit_share() as 0.85::double;

-- A test is predicted from so many others (tuned), out of so many with the nearest names.
create macro analysis.most_peers() as 8;
create macro analysis.peer_candidates() as 64;

-- A peer's correlation is this many standard errors from zero, and its power is the weight (tuned).
create macro analysis.peer_sigmas() as 3;
create macro analysis.peer_power() as 4;

-- A peer's own move counts up to this many sigmas (tuned).
create macro analysis.peer_clip_sigmas() as 8;

-- 4. Steps

-- The fewest points that make a level. A running median of seven erases anything shorter.
create macro analysis.shortest_level() as 4;

-- Points are held within this many sigmas of the running median (tuned), which leaves normal
-- noise this share of its standard deviation.
create macro analysis.clip_sigmas() as 1.5::double;
create macro analysis.clipped_share() as 0.88::double;

-- Steps are sought over shortest_level, this many and `reach` points, and proposed at so many sigmas.
create macro analysis.middle_scale() as 12;
create macro analysis.proposal_sigmas() as 3.5::double;

-- A level must be rarer than exp(-this) as a streak of the test's usual noise (tuned).
create macro analysis.streak_evidence() as 9;

-- A runner starts to count as wandering when its levels scatter this much more than independent
-- runs would, which those exceed by chance in a small suite, and counts in full at the second.
create macro analysis.wander_onset() as 1.05::double;
create macro analysis.full_wander() as 1.2::double;

-- There a level is unsure by this many times that scatter, up to the second (both tuned). And
-- however many points are compared, their difference keeps the third share of one point's variance.
create macro analysis.wander_margin() as 3;
create macro analysis.most_wander() as 0.012::double;
create macro analysis.lasting_variance() as 0.18::double;

-- This much of a step must show before peers are allowed for, or it is one of theirs.
create macro analysis.own_share() as 0.5::double;

-- A step is usually placed within this many commits, and nearly always within twice as many.
create macro analysis.misplaced_commits() as 3;

-- The weight of a test's own opinion of a commit or culprit, where each test that agrees adds 1.
create macro analysis.lone_support() as 0.1::double;

-- A level is a slide if its slope is this sure, which is twice the usual as runs are not
-- independent, and it makes so many treads. With two, it could be a step that was missed.
create macro analysis.slide_sigmas() as 9;
create macro analysis.least_treads() as 3;

-- A test's first points are a level of their own at this many times what one run can be off.
create macro analysis.first_points_margin() as 2;

-- 5. Noise

-- The noise assumed of a test of which nothing is known, and the least that any test is granted.
create macro analysis.assumed_noise() as 0.02::double;
create macro analysis.least_noise() as 0.001::double;

-- Noise is assumed until it has this many samples, and the assumption weighs as much as they do.
create macro analysis.measured_samples() as 3;

-- With fewer points than this, levels fitted to them leave too little to take the noise from.
create macro analysis.young_points() as 12;

-- One run is beyond normal noise at this share of confidence_sigma, in a suite of so many tests,
-- of whose runs one in so many then fails by chance.
create macro analysis.single_run_share() as 0.6::double;
create macro analysis.usual_suite() as 25;
create macro analysis.runs_per_false_failure() as 50;

-- The deeper a test has dipped, the further its next dip may pass that record: by this much of
-- its depth for each log unit of it, up to the second (both tuned).
create macro analysis.record_growth() as 5::double;
create macro analysis.most_record_growth() as 1.5::double;

-- A test that has never stalled may do so next, as deep as this quantile of its runner's tests
-- have, up to the second (tuned). In a history of n points it is also the third over n.
create macro analysis.first_stall_quantile() as 0.75::double;
create macro analysis.most_first_stall() as 0.065::double;
create macro analysis.unseen_stall() as 0.4::double;

-- A run that its peers excuse still fails at this many times the limit without them, because peers
-- that one change slowed together would excuse each other.
create macro analysis.unexcused_margin() as 1.5::double;

-- A test has two speeds if one empty gap, of at least the second, is this share of its range.
create macro analysis.two_speed_share() as 0.7::double;
create macro analysis.two_speed_gap() as 0.05::double;

-- A test is spiky if it has dipped by that gap and this many sigmas, or has the second as noise.
create macro analysis.spike_sigmas() as 4;
create macro analysis.spiky_noise() as 0.1::double;

-- 6. Changes

-- A commit is suite-wide if this share of the tests moved, or the second when the suite's median
-- moved too or tests went both ways. A test may place it off by the last over its step's sigmas.
create macro analysis.suite_share() as 1 / 2;
create macro analysis.backed_suite_share() as 1 / 4;
create macro analysis.exact_step_sigmas() as 24;

-- Steps are a drift if the levels between them slope the same way, by this many standard errors
-- less one for each step, and the slope accounts for this share of a step.
create macro analysis.drift_sigmas() as 4.5::double;
create macro analysis.drift_share() as 1 / 3;

-- A drop has recovered when at most this share of it is left, or the second if its size is unsure.
create macro analysis.recovered_share() as 0.25::double;
create macro analysis.unsure_recovered_share() as 0.5::double;

-- 7. Pull requests

-- pytest-benchmark runs at least so many rounds, and for up to about so many seconds.
create macro analysis.least_rounds() as 5;
create macro analysis.least_seconds() as 0.5::double;

-- A round stalled if it took this many times the mean. It excuses at most the second share.
create macro analysis.stalled_round() as 3;
create macro analysis.most_stall() as 0.5::double;

-- No host moves the median test by this many sigmas while this share of the tests stay put.
create macro analysis.split_sigmas() as 8;
create macro analysis.split_share() as 0.3::double;

-- A baseline this many sigmas from main's level shows that main has moved on.
create macro analysis.moved_on_sigmas() as 4;

-- A culprit is based at most so many commits before its drop, or the second if its merge is unknown.
create macro analysis.longest_review() as 60;
create macro analysis.longest_unplaced_review() as 8;

-- Candidates less likely than the best by this much, in log-likelihood, are not kept.
create macro analysis.negligible_likelihood() as 20;

