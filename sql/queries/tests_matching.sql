-- One row per project and test, and whether it matches $pattern.
select distinct project, test_id, analysis.test_matches(test_id, $pattern) as is_match
from analysis.series
where project = coalesce($project, project)
order by project, test_id
