-- One row per test id that a project's sources print, with the id of the series it belongs to.
-- A bare name, or an id cut short with "...", joins the one full id that it matches.
-- kept
with recursive printed as (
    select distinct project, test_id
    from store.tests
    inner join store.lanes using (lane_key)
),

-- pytest prints a name without its file and class, Go and cargo without the package or crate.
full_ids as (
    select distinct
        project,
        test_id as full_id,
        unnest([
            if(regexp_matches(test_id, '^[^\[]*\.\w+::'), analysis.short_id(test_id), null),
            regexp_replace(test_id, '^[^\[]*?::', '')
        ]) as short_id
    from printed
    where regexp_matches(test_id, '^[^\[]*::') and not ends_with(test_id, '...')
),

matches as (
    select printed.project, test_id, full_id
    from printed
    inner join full_ids
        on printed.project = full_ids.project and analysis.unnumbered(test_id) = short_id
    union all
    select project, test_id, full_id
    from (from printed where ends_with(test_id, '...'))
    inner join (select distinct project, full_id from full_ids) using (project)
    where starts_with(full_id, test_id[:-4])
),

matched as (
    select
        project,
        test_id,
        count(full_id) > 1 as is_ambiguous,
        -- A name that a run repeats belongs to no one full id.
        if(
            count(full_id) = 1 and analysis.unnumbered(test_id) = test_id, min(full_id), test_id
        ) as full_id
    from printed
    left join matches using (project, test_id)
    group by project, test_id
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
