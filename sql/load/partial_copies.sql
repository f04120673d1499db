-- One row per pair of runs, one of them `touched`, where all the figures of `part` are among those
-- of `whole`. That may be one run read twice, once cut off, with rows rejected or with no baseline.
-- Or `part` is a later export of it, in which aliases have renamed some tests. Or it is the same
-- file read again by a release that names them otherwise.
with recursive renamings as (
    select project, old_test_id as test_id, [old_test_id, new_test_id] as names from store.aliases
    union all
    select renamings.project, test_id, list_append(names, new_test_id)
    from renamings
    inner join store.aliases on renamings.project = aliases.project and names[-1] = old_test_id
    where not list_contains(names, new_test_id)
),

latest_names as (
    select runner_key, test_id, arg_max(names[-1], len(names)) as latest_id
    from renamings
    inner join store.runners using (project)
    group by runner_key, test_id
),

anchored as (
    select
        run_key,
        runner_key,
        pr,
        run_at,
        result_count,
        result_count + baseline_count as figure_count,
        run_key in (from touched) as is_touched,
        runner_key in (select runner_key from latest_names) as has_aliases,
        run_key <= (select max(last_run_key) from store.former_ids) as has_former_ids,
        parse_filename(source) as file_name,
        unnest([pr::varchar, left(commit_sha, 7), run_at::varchar]) as anchor
    from store.runs
),

candidates as materialized (
    select distinct
        part.run_key as part_key, whole.run_key as whole_key, part.result_count,
        whole.has_former_ids and not part.has_former_ids and part.file_name = whole.file_name
            as may_be_renamed
    from anchored as part
    inner join anchored as whole
        on
            part.runner_key = whole.runner_key
            and part.anchor = whole.anchor
            and part.pr is not distinct from whole.pr
    where
        (
            part.figure_count < whole.figure_count
            or (
                part.figure_count = whole.figure_count
                and part.run_key > whole.run_key
                and (part.has_aliases or may_be_renamed)
            )
        )
        and coalesce(part.run_at = whole.run_at, true)
        and (part.is_touched or whole.is_touched)
),

figures as materialized (
    select run_key, coalesce(latest_id, test_id) as test_id, metric, value, baseline_value
    from store.measurements
    inner join store.tests using (test_key)
    left join latest_names using (runner_key, test_id)
    where run_key in (select unnest([part_key, whole_key]) from candidates)
),

sorted as (
    select run_key, list_sort(list(value)) as numbers from figures group by run_key
),

pairs as (
    select part_key, whole_key
    from candidates
    inner join figures as part on part_key = part.run_key
    inner join figures as whole
        on whole_key = whole.run_key and part.test_id = whole.test_id and part.metric = whole.metric
    where
        part.value is not distinct from whole.value
        and (part.baseline_value is null or part.baseline_value = whole.baseline_value)
    group by part_key, whole_key, result_count
    having count(distinct (part.test_id, part.metric)) = result_count
    union
    select part_key, whole_key
    from candidates
    inner join sorted as part on part_key = part.run_key
    inner join sorted as whole on whole_key = whole.run_key
    where may_be_renamed and part.numbers = whole.numbers
)

select part, whole
from pairs
inner join store.runs as part on part_key = part.run_key
inner join store.runs as whole on whole_key = whole.run_key
order by whole.result_count desc, whole.baseline_count desc, whole.run_at, whole_key, part_key
