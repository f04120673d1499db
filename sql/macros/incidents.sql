-- The constants of grouping drops into incidents, of ranking them and of finding their causes.
-- They are set by judgement, not fitted.

-- Orders verdicts, the most severe first.
create macro analysis.severity(verdict) as
    list_position(['persistent', 'unconfirmed', 'suite_wide', 'recovered', 'noisy'], verdict);

-- A second drop close behind the first is fitted as part of it. Losing this much more than was
-- acknowledged therefore opens the incident again.
create macro analysis.reopening_loss() as 0.15;

-- The commits on either side of a change that show what was usual there.
create macro analysis.nearby_commits() as 5;

-- A step of one test is put down to source that nothing else links to it only if it is this large.
create macro analysis.telling_size() as 0.2::double;

-- Hosted runners renew their images every week or two. After this long, little is the same.
create macro analysis.long_gap_days() as 60;

-- Whether one of the words of a key in a run's metadata is among some, which are separated by |.
create macro analysis.key_has(key, words) as
    regexp_matches(key, '(?i)(^|[_. -])(' || words || ')($|[_. -])');

-- Something has stopped reporting once it has missed this many of its usual intervals.
create macro analysis.stopped_after_intervals() as 3;

-- A pause in the measurements does not age an incident: a commit counts for at most this many days.
create macro analysis.most_days_per_commit() as 7;

-- A person can read this many diffs. To pick some out of more would be a guess.
create macro analysis.most_named_suspects() as 12;

-- An incident that was declared over must be back for this many commits before anyone hears of it,
-- so that a verdict on the edge is told once.
create macro analysis.reopening_commits() as 10;

-- The other kinds of event only keep a thread's books.
create macro analysis.is_told(kind) as kind not in ('renumbered', 'returned', 'lapsed');

-- Made of the facts alone, so that an older copy of the warehouse arrives at the same ids.
create macro analysis.event_id(facts) as left(md5(array_to_string(facts, chr(31))), 16);

-- What ranks incidents: size, times breadth, times certainty, times recency. The size is a log
-- ratio, so that halving twice counts double, and breadth grows slowly, as siblings move together.
-- It counts against a change of the whole suite while new hosts may be all that happened.
-- An incident matters half as much once it is 90 days older than its project's latest run.
create macro analysis.importance(change_pct, drops, is_suite_wide, is_confirmed, cause, age_days) as
    -ln(greatest(1 + change_pct / 100, 0.05))
    * case
        when is_suite_wide and cause in ('environment', 'unknown') then 0.25
        when is_confirmed then 1 + ln(drops) / 2
        else 1
    end
    * if(is_confirmed, 1, 1 / 3)
    * if(cause in ('code', 'dependency'), 1, 0.5)
    / (1 + age_days / 90);
