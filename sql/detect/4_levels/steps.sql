-- One row per step in or beside its window's core. Two windows may place a step on either side of
-- their seam, so both keep it, and stitching takes one.
-- kept
-- needs moves
select
    window_key, runner_key, series_key, position, earliest, latest, size, spread, sigma,
    is_gradual, is_suite_wide, position between core_first and core_last as is_core
from moves
inner join batch_windows using (window_key, runner_key)
where greatest(core_first - position, position - core_last) <= 2 * analysis.misplaced_commits()
