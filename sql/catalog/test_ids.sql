-- One row per test id that a project's sources print, with the id of the series it belongs to.
-- kept
with recursive printed_ids as (
    select distinct project, test_id
    from store.tests
    inner join store.runners using (runner_key)
),

stored_sightings as not materialized (
    from analysis.stored_sightings()
),

matched as (
    from analysis.matched_ids('printed_ids', 'stored_sightings')
),

-- An alias keeps working when either of its names later turns out to have a fuller form.
renames as (
    select
        aliases.project,
        coalesce(old.full_id, old_test_id) as old_id,
        arg_max(coalesce(new.full_id, new_test_id), decided_at) as new_id
    from store.aliases
    left join matched as old on aliases.project = old.project and old_test_id = old.test_id
    left join matched as new on aliases.project = new.project and new_test_id = new.test_id
    group by all
),

renamed as (
    select project, test_id, is_ambiguous, [full_id] as names from matched
    union all
    select renamed.project, test_id, is_ambiguous, list_append(names, new_id)
    from renamed
    inner join renames on renamed.project = renames.project and names[-1] = old_id
    where not list_contains(names, new_id)
)

select project, test_id, is_ambiguous, arg_max(names[-1], len(names)) as series_id
from renamed
group by all
