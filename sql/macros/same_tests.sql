-- Which printed ids are one test. Storing a run and judging one both go by these macros.
--
-- `printed` has one row per project and test_id. `sightings` has one row per id and run that holds
-- it: project, test_id, run, pr, commit_sha and run_at.

-- The folders before a test's file: benchmarks/envs/ in benchmarks/envs/test_a.py::test_b.
create macro analysis.folders(test_id) as
    regexp_extract(test_id, '^([^\[:]*/)[^/\[:]*\.[a-z]+::', 1);

create macro analysis.without_folders(test_id) as test_id[length(analysis.folders(test_id)) + 1:];

-- One row per id that differs from others only by leading folders, as when a suite is run from
-- another directory, with the id that they all go by.
create macro analysis.moved_ids(printed, sightings) as table
with namesakes as (
    select project, test_id, analysis.without_folders(test_id) as file_id
    from query_table(printed)
    where not ends_with(test_id, '...')
    qualify count(*) over (partition by project, file_id) > 1
),

-- Each id with its last 0, 1, 2... folders.
endings as (
    select
        project,
        test_id,
        depth,
        array_to_string(folders[len(folders) - depth:], '/') || file_id as ending
    from (select *, string_split(analysis.folders(test_id), '/') as folders from namesakes)
    cross join range(len(folders)) as depths (depth)
),

-- A file's name alone says too little: cpu/test_a.py need not be gpu/test_a.py.
shared as materialized (
    from endings
    window ids as (partition by project, ending)
    qualify count(*) over ids > 1 and (depth > 0 or bool_or(ending = test_id) over ids)
),

seen as not materialized (
    from query_table(sightings) inner join shared using (project, test_id)
),

-- Two ids are two tests if one run holds both, or if each has folders of its own and jobs measured
-- both at one commit.
clashes as (
    select project, ending
    from seen
    group by project, ending, run
    having min(test_id) < max(test_id)
    union
    select project, ending
    from seen
    where ending != test_id and commit_sha is not null
    group by project, ending, commit_sha
    having min(test_id) < max(test_id)
),

joined as (
    select
        project,
        test_id,
        arg_min(ending, depth) as ending,
        min((pr is not null, run_at)) as first_seen
    from seen
    anti join clashes using (project, ending)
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
create macro analysis.continued_ids(printed, sightings) as table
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

fitting as materialized (
    select project, later.test_id, former.test_id as former_id, former.last_run_key
    from (from ids where last_run_key is null) as later
    inner join (from ids where last_run_key is not null) as former using (project, stem)
    where list_has_all(later.parts, former.parts)
    qualify rank() over (partition by project, later.test_id order by len(former.parts) desc) = 1
),

-- Runs that are only judged have negative numbers.
seen as materialized (
    select
        project, test_id, min(if(run < 0, analysis.beyond(), run)) as first_run,
        max(if(run < 0, analysis.beyond(), run)) as last_run
    from query_table(sightings)
    semi join (select project, unnest([test_id, former_id]) as test_id from fitting)
        using (project, test_id)
    group by all
)

select fitting.project, min(fitting.test_id) as test_id, former_id
from (
    from fitting
    inner join seen using (project, test_id)
    qualify rank() over (partition by project, former_id order by first_run) = 1
) as fitting
inner join seen on fitting.project = seen.project and former_id = seen.test_id
where seen.last_run <= last_run_key
group by fitting.project, former_id
having count(*) = 1
qualify count(*) over (partition by fitting.project, min(fitting.test_id)) = 1;

-- One row per printed id, with the full id of its test. A bare name, or an id cut short with "...",
-- joins the one test that it fits.
create macro analysis.matched_ids(printed, sightings) as table
with ids as materialized (
    select project, test_id, coalesce(former_id, first_id, test_id) as full_id
    from query_table(printed)
    left join analysis.continued_ids(printed, sightings) using (project, test_id)
    left join analysis.moved_ids(printed, sightings) using (project, test_id)
),

whole as (
    select project, test_id as whole_id, full_id
    from ids
    where regexp_matches(test_id, '^[^\[]*::') and not ends_with(test_id, '...')
),

-- pytest prints a name without its file and class, Go and cargo without the package or crate.
shortened as (
    select project, full_id, unnest([
        if(regexp_matches(whole_id, '^[^\[]*\.\w+::'), analysis.short_id(whole_id), null),
        regexp_replace(whole_id, '^[^\[]*?::', '')
    ]) as short_id
    from whole
),

cut as (
    select
        project,
        test_id,
        '/' || analysis.folders(test_id) as cut_folders,
        analysis.without_folders(test_id)[:-4] as cut_start
    from ids
    where ends_with(test_id, '...')
),

matches as (
    select ids.project, test_id, shortened.full_id
    from ids
    inner join shortened
        on ids.project = shortened.project and analysis.unnumbered(test_id) = short_id
    union
    select project, test_id, full_id
    from cut
    inner join (
        select
            *,
            '/' || analysis.folders(whole_id) as folders,
            analysis.without_folders(whole_id) as file_id
        from whole
    ) using (project)
    where starts_with(whole_id, test_id[:-4]) or (
        starts_with(file_id, cut_start)
        and (ends_with(folders, cut_folders) or ends_with(cut_folders, folders))
    )
    qualify rank() over (partition by project, test_id order by folders != cut_folders) = 1
)

select
    project,
    test_id,
    count(matches.full_id) > 1 as is_ambiguous,
    -- A name that a run repeats belongs to no one full id.
    if(
        count(matches.full_id) = 1 and analysis.unnumbered(test_id) = test_id,
        min(matches.full_id),
        min(ids.full_id)
    ) as full_id
from ids
left join matches using (project, test_id)
group by project, test_id;

-- One row per stored result, as `sightings`.
create macro analysis.stored_sightings() as table
select
    project, test_id, run_key::bigint as run, pr, commit_sha,
    coalesce(run_at, committed_at) as run_at
from store.measurements
inner join (select * exclude (runner_key) from store.runs where forgotten_at is null) using (run_key)
inner join store.tests using (test_key)
inner join store.runners using (runner_key);

-- One row per id in `offered` (project, test_id and run, of results that are not stored) that would
-- join a stored test, with the id of that test's series. `test_ids` is analysis.test_ids.
create macro analysis.known_ids(offered, test_ids) as table
with all_printed as materialized (
    select project, test_id from query_table(test_ids)
    union
    select project, test_id from query_table(offered)
),

all_sightings as not materialized (
    from analysis.stored_sightings()
    union all by name
    select project, test_id, -1 - run::bigint as run from query_table(offered)
),

matched as materialized (
    from analysis.matched_ids('all_printed', 'all_sightings')
),

stored as (
    select project, full_id, min(series_id) as series_id
    from matched
    inner join query_table(test_ids) using (project, test_id)
    group by project, full_id
    having count(distinct series_id) = 1
)

select project, test_id, coalesce(own.series_id, stored.series_id) as series_id
from matched
semi join query_table(offered) using (project, test_id)
left join query_table(test_ids) as own using (project, test_id)
left join stored using (project, full_id)
where coalesce(own.series_id, stored.series_id) is not null;
