-- One row per pair of runs that may be two copies of one, the fullest `whole` first. At least one
-- of them is `incoming`. They share a runner and a pull request, commit or time, and every
-- measurement of `part` is in `whole`: it is the same, or was cut off, or lacks the baseline.
with runs as (
    select
        *,
        result_count + baseline_count as size,
        unnest([pr::varchar, commit_sha[:7], run_at::varchar]) as anchor
    from (
        select *, false as is_incoming from store.runs
        union all
        select *, true from incoming
    )
),

pairs as materialized (
    select distinct
        part.run_key as part_key,
        whole.run_key as whole_key,
        whole.size,
        part.figures_digest = whole.figures_digest as is_equal,
        whole.run_key <= (select max(last_run_key) from store.former_ids)
            and parse_filename(part.source) = parse_filename(whole.source) as is_reread
    from runs as part
    inner join runs as whole using (runner_key, anchor)
    where
        (part.is_incoming or whole.is_incoming)
        and case
            when is_equal then part_key > whole_key
            when part.size != whole.size then part.size < whole.size
            else part_key > whole_key and (is_reread or exists (from store.aliases))
        end
        and (is_equal or part.pr is not distinct from whole.pr)
        -- Each edit of a comment changes its time, and Dr. CI's may name another commit.
        and (
            is_equal and part.pr = whole.pr
            or coalesce(part.run_at = whole.run_at, true)
            and (part.pr = whole.pr or coalesce(part.commit_sha[:7] = whole.commit_sha[:7], true))
        )
),

measured as (
    select run_key, test_id, metric, value, baseline_value
    from store.measurements
    inner join store.tests using (test_key)
    union all
    select run + $first_key, test_id, metric, value, baseline_value
    from staged_results
    inner join staged_labels using (label)
),

contents as materialized (
    select
        run_key,
        list_concat(
            list(hash(test_id, metric, value)),
            list(hash(test_id, metric, value, baseline_value)) filter (baseline_value is not null)
        ) as entries,
        list_sort(list(value)) as numbers,
        bool_or(test_id in (select old_test_id from store.aliases)) as has_aliases
    from measured
    where run_key in (select unnest([part_key, whole_key]) from pairs where not is_equal)
    group by run_key
)

select part_key, whole_key
from pairs
left join contents as part on part_key = part.run_key
left join contents as whole on whole_key = whole.run_key
where
    is_equal
    or list_has_all(whole.entries, part.entries)
    -- An export uses the names that aliases gave, and a later release may read other names.
    or (whole.has_aliases or is_reread) and part.numbers = whole.numbers
order by is_equal desc, size desc, whole_key, part_key
