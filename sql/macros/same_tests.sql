-- Which printed ids are one test. Storing a run and judging one both go by these macros.
--
-- `printed` has one row per project and test_id. `offered` has one row per result that is not
-- stored: project, test_id and run.

-- One row per id and run that holds it. There are millions, so each use streams them anew.
create macro analysis.sightings(offered) as table
select
    project, test_id, run_key::bigint as run, pr, commit_sha,
    coalesce(run_at, committed_at) as run_at
from store.measurements
inner join store.runs using (run_key)
inner join store.tests using (test_key)
inner join store.runners on tests.runner_key = runners.runner_key
where forgotten_at is null
union all by name
select project, test_id, analysis.beyond() + run::bigint as run from query_table(offered);

-- The folders before a test's file: benchmarks/envs/ in benchmarks/envs/test_a.py::test_b.
create macro analysis.folders(test_id) as
    regexp_extract(test_id, '^([^\[:]*/)[^/\[:]*\.[a-z]+::', 1);

-- One row per id that differs from others only by leading folders, as when a suite is run from
-- another directory, with the id that they all go by.
create macro analysis.moved_ids(printed, offered) as table
with split as (
    select
        project,
        test_id,
        analysis.folders(test_id) as path,
        string_split(path, '/') as folders,
        unnest(range(len(folders))) as depth
    from query_table(printed)
    where not ends_with(test_id, '...')
),

-- Each id with its last 0, 1, 2... folders, where another ends the same. A file's name alone says
-- too little: cpu/test_a.py need not be gpu/test_a.py.
shared as materialized (
    select
        project,
        test_id,
        depth,
        array_to_string(folders[len(folders) - depth:], '/') || test_id[length(path) + 1:] as ending
    from split
    window ids as (partition by project, ending)
    qualify count(*) over ids > 1 and (depth > 0 or bool_or(path = '') over ids)
),

-- Two ids are two tests if one run holds both, or if each has folders of its own and jobs measured
-- both at one commit.
seen as (
    select
        *,
        if(ending = test_id or commit_sha is null, null, test_id) as longer_id,
        min(test_id) over (partition by project, ending, run) < test_id
            or min(longer_id) over (partition by project, ending, commit_sha) < longer_id as clashes
    from analysis.sightings(offered)
    inner join shared using (project, test_id)
),

joined as (
    select
        project,
        test_id,
        arg_min(ending, depth) as ending,
        min((pr is not null, run_at)) as first_seen
    from (from seen qualify bool_or(clashes) over (partition by project, ending) is not true)
    group by project, test_id
)

-- The test keeps the id that main gave it first, so that earlier results stay as they were.
select
    project,
    test_id,
    first_value(test_id) over (
        partition by project, ending order by first_seen, length(test_id), test_id
    ) as first_id
from joined;

-- One row per id that continues one of `store.former_ids`: it only adds settings or parameters, or
-- leaves out a default, and it was the first such to be seen. The former id must have stopped.
create macro analysis.continued_ids(printed, offered) as table
with ids as materialized (
    select
        project, test_id, last_run_key,
        regexp_replace(test_id, '\[[^\[]*\]$', '') as stem,
        [
            part for part in string_split(test_id[length(stem) + 2:-2], '-')
            if part not in ('', 'threads=1', 'Job=DefaultJob')
        ] as parts
    from query_table(printed)
    left join store.former_ids using (project, test_id)
),

-- What is added may stand in the former id's brackets, or in new ones after them.
fitting as materialized (
    select project, later.test_id, former.test_id as former_id, former.last_run_key
    from ids as later
    inner join (from ids union select * replace (test_id as stem, [] as parts) from ids) as former
        using (project, stem)
    where
        later.last_run_key is null and former.last_run_key is not null
        and list_has_all(later.parts, former.parts)
    qualify rank() over (partition by project, later.test_id order by len(former.parts) desc) = 1
),

seen as materialized (
    select project, test_id, min(run) as first_run, max(run) as last_run
    from analysis.sightings(offered)
    semi join (select project, unnest([test_id, former_id]) as test_id from fitting)
        using (project, test_id)
    group by all
),

firsts as (
    select fitting.project, fitting.test_id, former_id
    from fitting
    inner join seen as later using (project, test_id)
    inner join seen as former on fitting.project = former.project and former_id = former.test_id
    where former.last_run <= last_run_key
    qualify rank() over (partition by fitting.project, former_id order by later.first_run) = 1
)

from firsts
qualify
    count(*) over (partition by project, former_id) = 1
    and count(*) over (partition by project, test_id) = 1;

-- One row per printed id, with the full id of its test. A bare name, or an id cut short with "...",
-- joins the one test that it fits.
create macro analysis.matched_ids(printed, offered) as table
with ids as materialized (
    select
        project,
        test_id,
        coalesce(former_id, first_id, test_id) as full_id,
        '/' || analysis.folders(test_id) as folders,
        test_id[length(folders):] as file_id,
        ends_with(test_id, '...') as is_cut,
        not is_cut and regexp_matches(test_id, '^[^\[]*::') as is_whole
    from query_table(printed)
    left join analysis.continued_ids(printed, offered) using (project, test_id)
    left join analysis.moved_ids(printed, offered) using (project, test_id)
),

-- pytest prints a name without its file and class, Go and cargo without the package or crate.
shortened as (
    select project, full_id, unnest([
        if(regexp_matches(test_id, '^[^\[]*\.\w+::'), analysis.short_id(test_id), null),
        regexp_replace(test_id, '^[^\[]*?::', '')
    ]) as short_id
    from ids
    where is_whole
),

matches as (
    select ids.project, test_id, shortened.full_id, false as is_shared
    from ids
    inner join shortened
        on ids.project = shortened.project and analysis.unnumbered(test_id) = short_id
    union
    -- Where a run cut several ids to one text, its reader added words to tell them apart.
    select project, cut.test_id, whole.full_id, starts_with(whole.test_id, cut.test_id || ' ')
    from ids as cut
    inner join ids as whole using (project)
    where cut.is_cut and whole.is_whole and (
        starts_with(whole.test_id, cut.test_id[:-4])
        or starts_with(whole.file_id, cut.file_id[:-4])
        and (ends_with(whole.folders, cut.folders) or ends_with(cut.folders, whole.folders))
    )
    window fits as (partition by project, cut.test_id order by whole.folders != cut.folders)
    qualify rank() over fits = 1
)

select
    project,
    test_id,
    count(matches.full_id) > 1 or bool_or(is_shared) is true as is_ambiguous,
    -- A name that a run repeats belongs to no one full id.
    coalesce(
        if(is_ambiguous or analysis.unnumbered(test_id) != test_id, null, min(matches.full_id)),
        min(ids.full_id)
    ) as full_id
from ids
left join matches using (project, test_id)
group by project, test_id;

-- One row per id in `offered` that would join a stored test, with the id of that test's series.
-- `test_ids` is analysis.test_ids.
create macro analysis.known_ids(offered, test_ids) as table
with all_printed as materialized (
    select project, test_id from query_table(test_ids)
    union
    select project, test_id from query_table(offered)
),

matched as (
    select
        project,
        test_id,
        list_distinct(list(series_id) over (partition by project, full_id)) as stored_ids,
        coalesce(series_id, if(len(stored_ids) = 1, stored_ids[1], null)) as known_id
    from analysis.matched_ids('all_printed', offered)
    left join query_table(test_ids) using (project, test_id)
)

select project, test_id, known_id as series_id
from matched
semi join query_table(offered) using (project, test_id)
where known_id is not null;
