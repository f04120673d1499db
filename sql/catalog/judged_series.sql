-- One row per series that is analysed. One that is judged by a steadier statistic has a twin for
-- its mean, under the negative of its key, since a rare slow path shows in nothing else.
-- kept
from series
union all
select * replace (-series_key as series_key, 'mean' as statistic) from series where has_mean_twin
