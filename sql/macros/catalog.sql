-- The catalog's constants: branches, merges and renamings. They are set by judgement.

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
