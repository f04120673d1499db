-- One row per short test name that fits several full ids, and so has joined none of them.
select project, test_id
from analysis.test_ids
where is_ambiguous and series_id = test_id
