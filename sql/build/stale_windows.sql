-- One row per window whose inputs have changed since it was analysed, or that is gone. A series
-- that changed may be in any window of its runner, but a new one comes only with new runs.
with changed_runners as (
    select runner_key from analysis.analysed_series
    anti join analysis.series_fingerprints using (runner_key, fingerprint)
)

select window_key, coalesce(results, 0)
from analysis.windows
full join analysis.analysed_windows as analysed using (window_key)
where
    windows.fingerprint is distinct from analysed.fingerprint
    or runner_key in (from changed_runners)
order by window_key
