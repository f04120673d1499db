-- What the analysis now stands on, for stale_windows.sql to compare with.
create or replace table analysis.analysed_windows as
select window_key, fingerprint from analysis.windows;

create or replace table analysis.analysed_series as
select runner_key, fingerprint from analysis.series_fingerprints;
