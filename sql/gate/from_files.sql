-- The results to judge: those that are staged, whose runs are in `incoming`, matched to the series
-- of the warehouse. They are judged at their base commit if it was measured, else at the latest.
create temp table submitted as
with placed as (
    select
        incoming.*,
        coalesce(
            max(position) filter (
                starts_with(slots.commit_sha, base_sha) or starts_with(base_sha, slots.commit_sha)
            ),
            max(position)
        ) as position
    from incoming
    left join analysis.slots using (lane_key)
    group by all
),

labels as (
    select distinct lane_key, project, label, test_id, metric, unit
    from staged_results
    inner join placed on run = run_key
    inner join staged_labels using (label)
),

-- An id that the warehouse has seen wins. Otherwise one side may lack the path that the other has.
candidates as (
    select labels.lane_key, label, series_key, 1 as preference
    from labels
    inner join analysis.test_ids using (project, test_id)
    inner join analysis.series using (lane_key, metric, unit)
    where series.test_id = series_id
    union all
    select labels.lane_key, label, series_key, 2
    from labels
    inner join analysis.series using (lane_key, metric, unit)
    where analysis.short_id(labels.test_id) = analysis.short_id(series.test_id)
        and analysis.short_id(series.test_id) in (labels.test_id, series.test_id)
    qualify
        count(*) over (partition by labels.lane_key, label) = 1
        and count(*) over (partition by series_key) = 1
),

matches as (
    select lane_key, label, arg_min(series_key, preference) as series_key
    from candidates
    group by lane_key, label
)

select
    placed.* exclude (base_sha),
    label as test_key, series_key, test_id, metric, unit, higher_is_better,
    status, value, baseline_value, mean_s, max_s, samples
from staged_results
inner join placed on run = run_key
inner join staged_labels using (label)
left join matches using (lane_key, label)
