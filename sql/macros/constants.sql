-- The defaults of the settings that benchhouse.toml can change.
create macro analysis.default_min_change_pct() as 2.5::double;
create macro analysis.default_confidence_sigma() as 5::double;
create macro analysis.default_confirm_runs() as 4;

-- What CI bots flag. A drop of this size that is not real is reported as noisy.
create macro analysis.naive_alarm_pct() as -5;

-- With fewer tests than this, a slow host cannot be told from a commit that slows them all.
create macro analysis.smallest_suite() as 8;

-- The noise assumed of a test of which nothing is known, and the least that any test is granted.
create macro analysis.assumed_noise() as 0.02::double;
create macro analysis.least_noise() as 0.001::double;

-- A step or position after every real one.
create macro analysis.beyond() as 2147483647;

-- Orders verdicts, the gravest first.
create macro analysis.gravity(verdict) as
    list_position(['persistent', 'unconfirmed', 'suite_wide', 'recovered', 'noisy'], verdict);
