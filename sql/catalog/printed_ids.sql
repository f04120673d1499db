-- One row per test id that a project's sources print. It `may_be_twin` of another if it is cut
-- short or ends in the same name, or if its project has ids that an earlier release spelt.
select
    project,
    test_id,
    ends_with(test_id, '...')
        or count(*) over (
            partition by project, regexp_replace(analysis.unnumbered(test_id), '^[^\[]*::', '')
        ) > 1
        or project in (select project from store.former_ids) as may_be_twin
from store.tests
inner join store.runners using (runner_key)
group by project, test_id
