-- One row per test id that a project's sources print, with the id of the series it belongs to. An
-- alias keeps working when either of its names later turns out to have a fuller form.
-- kept
with recursive renames as (
    select
        aliases.project,
        coalesce(old.full_id, old_test_id) as old_id,
        arg_max(coalesce(new.full_id, new_test_id), decided_at) as new_id
    from store.aliases
    left join full_ids as old on aliases.project = old.project and old_test_id = old.test_id
    left join full_ids as new on aliases.project = new.project and new_test_id = new.test_id
    group by all
),

renamed as (
    select project, test_id, is_ambiguous, [coalesce(full_id, test_id)] as names
    from printed_ids
    left join full_ids using (project, test_id)
    union all
    select renamed.project, test_id, is_ambiguous, list_append(names, new_id)
    from renamed
    inner join renames on renamed.project = renames.project and names[-1] = old_id
    where new_id not in names
)

select
    project,
    test_id,
    is_ambiguous is true as is_ambiguous,
    arg_max(names[-1], len(names)) as series_id
from renamed
group by all
