-- One row per dip at which no drop is told, and no annotation stands.
-- view
from analysis.dips
anti join (from analysis.changes where size < 0 and is_shown and not is_gradual)
    using (series_key, position)
anti join analysis.restarts using (runner_key, position)
