-- One row per measured result of a pull request, as the window of its base scores it.
-- kept
select * exclude (is_core) from window_pr_scores where is_core
