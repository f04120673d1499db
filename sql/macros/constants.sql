-- The constants of the model in docs/detection.md, stage by stage, and then the catalog's. Sizes
-- are in log units, in which 0.05 is about 5%. Those marked "tuned" come from replaying real data.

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

-- The samples from which the 70th and the 85th percentile leave out a step or two, and so count.
create macro analysis.samples_for_p70() as 4;
create macro analysis.samples_for_p85() as 14;

-- A spread from few samples is widened by up to double, and by half with this many.
create macro analysis.few_samples() as 4;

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

-- Before its own runs are seen, a test follows the host with a slope of 1, give or take this.
create macro analysis.sensitivity_spread() as 0.5::double;

-- A slope steeper than this is taken for chance.
create macro analysis.most_sensitivity() as 4;

-- A difference beyond this many sigmas is a step or a stall, and says nothing of that slope.
create macro analysis.outlier_sigmas() as 3;

-- Two CPU models are a pool once runs have switched between them this often. With fewer switches,
-- a change of the code at one of them would pass for the models' difference.
create macro analysis.pool_switches() as 3;

-- A pool's reference is one of the models with at least this share of the commonest one's commits.
create macro analysis.common_model_share() as 1 / 2;

-- New hardware shows at once, as an upheaval in which most tests move this far.
create macro analysis.upheaval_size() as 0.08::double;

-- Tests went both ways, which a slow host does not explain, if this share went each way.
create macro analysis.each_way_share() as 0.1::double;

-- A suite that is only slower may be one bad host, so that takes this share and a second run.
create macro analysis.one_way_share() as 0.75::double;

-- 3. Peers

-- Peers are compared around levels fitted at this share of confidence_sigma and with no wander,
-- because siblings whose shared step that fit missed would explain each other away.
create macro analysis.first_fit_share() as 0.85::double;

-- The most tests from which one is predicted (tuned).
create macro analysis.most_peers() as 8;

-- Peers are sought in groups of up to this many tests with like names, to keep the cost linear.
create macro analysis.peer_candidates() as 64;

-- A peer's correlation is this many standard errors from zero.
create macro analysis.peer_sigmas() as 3;

-- A peer's weight is this power of its correlation, so that the best few decide (tuned).
create macro analysis.peer_power() as 4;

-- A peer's own move counts up to this many sigmas (tuned).
create macro analysis.peer_clip_sigmas() as 8;

-- 4. Steps

-- The fewest points that make a level. A running median of seven erases anything shorter.
create macro analysis.shortest_level() as 4;

-- Points are clipped to within this many sigmas of the running median (tuned).
create macro analysis.clip_sigmas() as 1.5::double;

-- The share of its standard deviation that normal noise keeps when so clipped.
create macro analysis.clipped_share() as 0.88::double;

-- Steps are sought over three widths: shortest_level, this many points, and reach.
create macro analysis.middle_scale() as 12;

-- A contrast of this many sigmas proposes a step, which must then pass stricter tests.
create macro analysis.proposal_sigmas() as 3.5::double;

-- A point is dropped early if its squared contrasts are under this share of what that takes.
create macro analysis.promising_share() as 1 / 2;

-- A level must be rarer than exp(-this) as a streak of the test's usual noise (tuned).
create macro analysis.streak_evidence() as 9;

-- The same for the suite's speed, where one streak of slow hosts would accuse every test at once.
create macro analysis.suite_streak_evidence() as 12;

-- A runner starts to wander when its levels scatter this many times as much as independent runs
-- would. A small suite comes near that by chance.
create macro analysis.wander_onset() as 1.05::double;

-- At this many times, wander counts in full.
create macro analysis.full_wander() as 1.2::double;

-- Wander is sampled at one point in this many, since neighbouring means share most of theirs.
create macro analysis.wander_stride() as 3;

-- On a runner that wanders, a level is unsure by this many times that scatter (tuned).
create macro analysis.wander_margin() as 3;

-- The most that wander makes a level unsure by (tuned).
create macro analysis.most_wander() as 0.012::double;

-- There, a difference of levels keeps this share of one point's variance however long they are.
create macro analysis.lasting_variance() as 0.18::double;

-- This much of a step must show before peers are allowed for, or it is one of theirs.
create macro analysis.own_share() as 0.5::double;

-- A step is usually placed within this many commits, and nearly always within twice as many.
create macro analysis.misplaced_commits() as 3;

-- The weight of a test's own opinion of a commit or culprit, where each test that agrees adds 1.
create macro analysis.lone_support() as 0.1::double;

-- A level slides if its slope is this sure, which is twice the usual as runs are not independent.
create macro analysis.slide_sigmas() as 9;

-- The fewest treads of a slide. With two, it could be a step that was missed.
create macro analysis.least_treads() as 3;

-- A test's first points are a level of their own at this many times what one run can be off.
create macro analysis.first_points_margin() as 2;

-- 5. Noise

-- The noise assumed of a test of which nothing is known.
create macro analysis.assumed_noise() as 0.02::double;

-- The least noise that any test is granted, so that a constant one has finite sigmas.
create macro analysis.least_noise() as 0.001::double;

-- Noise is assumed until it has this many samples, and the assumption weighs as much as they do.
create macro analysis.measured_samples() as 3;

-- With fewer points than this, levels fitted to them leave too little to take the noise from.
create macro analysis.young_points() as 12;

-- One run is beyond normal noise at this share of confidence_sigma.
create macro analysis.single_run_share() as 0.6::double;

-- That is for a suite of this many tests. A larger one has more chances to look bad.
create macro analysis.usual_suite() as 25;

-- Limits grow with the suite as they must for one run in this many to fail by chance.
create macro analysis.runs_per_false_failure() as 50;

-- The deeper a test has dipped, the further its next dip may pass that record: by this much of
-- its depth for each log unit of it (tuned).
create macro analysis.record_growth() as 5::double;

-- The most that a record may be passed by, as a multiple of its depth (tuned).
create macro analysis.most_record_growth() as 1.5::double;

-- A test that has never stalled may do so next, as deep as this quantile of its runner's tests.
create macro analysis.first_stall_quantile() as 0.75::double;

-- The deepest stall that is expected of a test because others have had one (tuned).
create macro analysis.most_first_stall() as 0.065::double;

-- A history of n points may have yet to show a stall of this over n.
create macro analysis.unseen_stall() as 0.4::double;

-- A run that its peers excuse still fails at this many times the limit without them, because peers
-- that one change slowed together would excuse each other.
create macro analysis.unexcused_margin() as 1.5::double;

-- A test has two speeds if one empty gap is this share of its range.
create macro analysis.two_speed_share() as 0.7::double;

-- The smallest gap or dip that earns a test the label two-speed or spiky.
create macro analysis.least_labelled_size() as 0.05::double;

-- A test is spiky if it has dipped by this many sigmas.
create macro analysis.spike_sigmas() as 4;

-- A test with this much noise is spiky, whatever its dips.
create macro analysis.spiky_noise() as 0.1::double;

-- 6. Changes

-- A commit is suite-wide if more than this share of the tests moved.
create macro analysis.suite_share() as 1 / 2;

-- The share that is enough when the suite's median moved too, or tests went both ways.
create macro analysis.backed_suite_share() as 1 / 4;

-- A step of n sigmas may be placed this over n commits from the suite's step that it is part of.
create macro analysis.exact_step_sigmas() as 16;

-- Steps are a drift if their treads slope their way by this many standard errors, less one a step.
create macro analysis.drift_sigmas() as 4.5::double;

-- The share of a step that the slope must account for, or of the tests that show it for the rest.
create macro analysis.drift_share() as 1 / 3;

-- A level this many times as long as a drift's treads is a flat before or after the drift.
create macro analysis.flat_treads() as 2;

-- A drift is still going if each of its last two steps is this share of the minimum size.
create macro analysis.live_drift_share() as 1 / 2;

-- A drop has recovered when at most this share of it is left.
create macro analysis.recovered_share() as 0.25::double;

-- The share that may be left of a drop whose size is unsure.
create macro analysis.unsure_recovered_share() as 0.5::double;

-- A drop is a relapse if the step before last was also a drop, of this share of its size.
create macro analysis.relapse_share() as 1 / 2;

-- A rise that ends within this many times confirm_runs was a lucky streak, and its end no drop.
create macro analysis.brief_rise() as 2;

-- 7. Pull requests

-- Where a source gives no count of rounds: the fewest that pytest-benchmark runs.
create macro analysis.least_rounds() as 5;

-- And about how long it runs a quick test for, in seconds.
create macro analysis.least_seconds() as 0.5::double;

-- A round stalled if it took this many times the mean.
create macro analysis.stalled_round() as 3;

-- The largest share of a mean that a stalled round excuses. One collection of a large heap can take
-- twice as long as all the other rounds together.
create macro analysis.most_stall() as 0.75::double;

-- A run is split, and its median test no measure of the host, if that moved this many sigmas.
create macro analysis.split_sigmas() as 8;

-- The share of a split run's tests that stayed put, as they would not on another host.
create macro analysis.split_share() as 0.3::double;

-- A baseline this many sigmas from main's level shows that main has moved on.
create macro analysis.moved_on_sigmas() as 4;

-- But not if main held its level for this many commits after the base.
create macro analysis.held_commits() as 2;

-- The worst change that is told, since a value that fell to zero has no ratio.
create macro analysis.worst_change() as -10;

-- A culprit's result is lower than main's old level by this share of the drop.
create macro analysis.culprit_level_share() as 1 / 3;

-- Against its own baseline, which is noisier than a level, this share is enough.
create macro analysis.culprit_paired_share() as 1 / 4;

-- A result that overshoots the drop by this share of it, and by more than noise, is another change.
create macro analysis.culprit_overshoot() as 1 / 2;

-- A culprit is based at most this many commits before its drop.
create macro analysis.longest_review() as 60;

-- The same for a pull request whose merge commit is unknown.
create macro analysis.longest_unplaced_review() as 8;

-- The log of the prior for such a one, which most likely landed soon after its base.
create macro analysis.unplaced_prior(commits_waited) as -(1 + 2 * ln(commits_waited));

-- Candidates less likely than the best by this much, in log-likelihood, are not kept.
create macro analysis.negligible_likelihood() as 20;

-- The catalog

-- CI that measures every push leaves hundreds of branches behind, so one needs this many commits.
create macro analysis.least_branch_commits() as 3;

-- The latest branches of a runner, which are analysed however short they are.
create macro analysis.latest_branches() as 10;

-- A branch starts with this many of main's commits: enough to learn each test's noise and level.
create macro analysis.inherited_commits() as 100;

-- A job follows the tip if, within this many runs, one measured a commit newer than the last run.
create macro analysis.tip_following_runs() as 5;

-- Runs further apart than this are not of one job.
create macro analysis.longest_job() as interval 4 hours;

-- The longest from the making of a commit until GitHub records its pull request as merged.
create macro analysis.longest_merge() as interval 1 hour;

-- The same where only the time links the two, as for a ghstack landing.
create macro analysis.longest_unnamed_merge() as interval 5 minutes;

-- A cherry-pick may be dated this much after that record, since clocks differ.
create macro analysis.clock_skew() as interval 1 minute;

-- A commit that is dated this soon before a merge is recorded may already contain it.
create macro analysis.merge_lag() as interval 5 seconds;

-- A rebase merge makes all its commits within this many seconds.
create macro analysis.rebase_seconds() as 2;

-- An old name is compared with this many new ones on each side of it, to keep the cost linear.
create macro analysis.rename_neighbours() as 12;

-- Names less alike than this, from 0 to 1, are not compared as a renaming.
create macro analysis.least_name_likeness() as 0.72;

-- What is added to that likeness when a test only moved, or only gained default parameters.
create macro analysis.likeliest_rename_bonus() as 0.2;

-- What each log unit between the levels takes off, so that twice as high is like another name.
create macro analysis.rename_shift_cost() as 0.3;

-- The least score, from those three, at which a renaming is suggested.
create macro analysis.least_rename_score() as 0.65;
