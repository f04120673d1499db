-- The constants of grouping drops into incidents, of ranking them and of finding their causes.
-- They are set by judgement, not fitted.

-- A step of under three times the noise may be placed a commit or two off, and one that the whole
-- suite took may be placed farther off by its noisiest tests.
create macro analysis.sharp_step_sigma() as 3;
create macro analysis.vague_step_reach() as 2;
create macro analysis.suite_step_reach() as 6;

-- Beside a suite-wide event, this share of its tests or fewer are stragglers, however clear.
create macro analysis.straggler_share() as 1 / 3;

-- As data arrives, a step that is not yet this clear may move as far as a suite's.
create macro analysis.settled_step_sigma() as 5;

-- A few noisy tests that never quite come back do not keep a suite-wide event open.
create macro analysis.suite_recovered_share() as 0.8;

-- Once this much of a loss has been won back, its size alone would mislead.
create macro analysis.notable_regain_share() as 0.2;

-- A second drop close behind the first is fitted as part of it. Losing this much more than was
-- acknowledged therefore opens the incident again.
create macro analysis.reopening_loss() as 0.15;

-- The commits on either side of a change that show what was usual there.
create macro analysis.nearby_commits() as 5;

-- New hardware moves at least this share of a suite far enough to be seen.
create macro analysis.host_moved_share() as 0.25;

-- Hosted runners renew their images every week or two. After this long, little is the same.
create macro analysis.long_gap_days() as 60;

-- Something has stopped reporting once it has missed this many of its usual intervals.
create macro analysis.stopped_after_intervals() as 3;

-- An incident this much older than its project's latest run matters half as much.
create macro analysis.half_interest_days() as 90;

-- A pause in the measurements does not age an incident: a commit counts for at most this many days.
create macro analysis.most_days_per_commit() as 7;

-- A person can read this many diffs. To pick some out of more would be a guess.
create macro analysis.most_named_suspects() as 12;

-- Where runs are rare or undated, what stopped within this many commits is still news.
create macro analysis.recent_commits() as 30;

-- How far below the rest of a suite-wide event a test must be to hint at a regression of its own.
create macro analysis.outlier_gap_pct() as 15;

-- What ranks incidents: size, times breadth, times certainty, times recency. The size is a log
-- ratio, so that halving twice counts double, and breadth grows slowly, as siblings move together.
-- It counts for nothing while a change of hosts, which moves every test, may be all that happened.
create macro analysis.importance(change_pct, drops, is_suite_wide, is_confirmed, cause, age_days) as
    -ln(greatest(1 + change_pct / 100, 0.05))
    * if(is_suite_wide and cause in ('environment', 'unknown'), 1, 1 + ln(drops) / 2)
    * if(is_suite_wide, 0.25, 1)
    * if(is_confirmed, 1, 0.5)
    * case cause when 'environment' then 0.5 when 'benchmark' then 0.5 else 1 end
    / (1 + age_days / analysis.half_interest_days());

-- Whether a slowdown meets the filters of `regressions`. A date leaves out what has none.
create macro analysis.is_wanted(verdict, measured_at, verdicts, since, until) as
    (len(verdicts) = 0 or verdict in verdicts)
    and coalesce(measured_at::date >= since, since is null)
    and coalesce(measured_at::date <= until, until is null);
