-- One row per step. Of two windows' accounts of one step near their seam, the earlier window's
-- holds. A step that only one of them found stands if it is in that one's core.
-- needs analysis.steps
with twinned as (
    select own.*, other.window_key as other_window
    from analysis.steps as own
    left join analysis.steps as other
        on
            own.series_key = other.series_key
            and abs(own.window_key - other.window_key) = 1
            and sign(own.size) = sign(other.size)
            and abs(own.position - other.position) <= 2 * analysis.misplaced_commits()
)

select * exclude (other_window, is_core)
from twinned
where coalesce(window_key < other_window, is_core)
qualify row_number() over (partition by series_key, position order by window_key) = 1
