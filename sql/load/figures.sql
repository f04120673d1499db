-- One row per staged run, with a digest of its values that ignores their order and spelling.
-- Digests are stored and make up run ids, so their definition can never change.
--
-- Each value is weighted by a number drawn from its test's name, and the products are summed: a
-- universal hash, thirty times cheaper than hashing every row. The name is taken without its path,
-- because sources differ in that, and the value to nine digits, because unit conversions do.
with names as (
    select label, unit, regexp_replace(test_id, '^[^\[]*::', '') || ' ' || metric as name
    from staged_labels
),

weights as (
    select
        label,
        unit = 's' or ends_with(unit, '/s') as is_timed,
        ('0x' || md5(name)[1:5])::bigint + 1 as value_weight,
        ('0x' || md5(name)[6:10])::bigint + 1 as baseline_weight
    from names
)

select
    run,
    sum(
        value_weight * coalesce((ln(abs(value) + 1e-300) * 1e9)::bigint + 2, 1)
        + baseline_weight * coalesce((ln(abs(baseline_value) + 1e-300) * 1e9)::bigint + 2, 1)
    )::varchar as figures_digest,
    count(*) as result_count,
    count(baseline_value) as baseline_count,
    -- Counts and rounded values can repeat, but timings do not agree to four digits throughout.
    coalesce(bool_and(value = baseline_value), false)
    and count(*) filter (case when value = baseline_value and is_timed then
        printf('%.2e', value)::double != printf('%.8e', value)::double
    end) >= 2 as is_baseline_copy
from staged_results
inner join weights using (label)
group by run
