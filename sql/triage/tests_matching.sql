-- One row per project and test, and whether it matches $pattern.
select
    project, test_id, short_id, test_name, list(distinct metric) as metrics,
    analysis.test_matches(test_id, $pattern) as is_match
from analysis.series
where project = coalesce($project, project)
group by project, test_id, short_id, test_name
order by project, test_id
