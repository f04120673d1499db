-- One row per lane, with a fingerprint of everything that its detection depends on. Lanes whose
-- fingerprint is unchanged are not analysed again, and so give the same answers as a rebuild.
-- kept
with inputs as (
    select
        lane_key,
        hash('run', run_key, revision, pr, position, same_host, cpu, is_uncommitted) as input
    from runs
    where forgotten_at is null
    union all
    select lane_key, hash('slot', run_key, revision, position, slot_runs.cpu)
    from slot_runs
    inner join (select run_key, revision from runs) using (run_key)
    union all
    select lane_key, hash('test', test_key, series_key) from lane_tests
    union all
    select
        lane_key,
        hash(
            series_key, test_id, higher_is_better, statistic,
            min_change_pct, confidence_sigma, confirm_runs
        )
    from series
    union all
    select lane_key, hash('restart', position) from restarts
),

sizes as (
    select lane_key, sum(result_count)::bigint as results
    from (select lane_key, run_key from runs union select lane_key, run_key from slot_runs)
    inner join (select run_key, result_count from runs) using (run_key)
    group by lane_key
)

select lane_key, coalesce(results, 0) as results, sum(input)::varchar as fingerprint
from inputs
left join sizes using (lane_key)
group by lane_key, results
union all
-- A branch's lane can go. Analysing it once more, empty, removes what was found in it.
select lane_key, 0, 'gone'
from analysis.analysed_lanes
anti join inputs using (lane_key)
where fingerprint != 'gone'
