-- One row per drop of main, nearby run of a pull request and slot at which that might have landed,
-- with the log-likelihood that it brought the drop. What is known of merges is applied later.
-- kept
with drops as (
    select
        series_key, lane_key, position as drop_position,
        level_before, level_after, size, is_suite_wide
    from changes
    where size < 0 and not is_gradual and lane_key in (select lane_key from pr_scores)
),

-- How much better the new level explains each nearby measurement than the old one does.
heads as (
    select
        drops.series_key, drops.lane_key, drop_position, run_key, position, size,
        -- A pull request that slows everything looks like a slow host, so it is taken as measured.
        if(is_suite_wide, level_before + against_baseline, level + against_main) as score,
        analysis.log_likelihood((score - level_after) / run_noise)
        - analysis.log_likelihood((score - level_before) / run_noise) as evidence,
        score - level_before < size / 3
        and score - level_after > least(size / 2, -3 * run_noise)
        and coalesce(if(is_suite_wide, against_baseline, change), 0) < 0 as is_alike
    from pr_scores
    inner join drops using (series_key)
    where position between drop_position - 60 and drop_position + 6
),

near as (
    select series_key, drop_position, level_before, level_after, position, slot
    from drops
    inner join batch_slots using (lane_key)
    where position between drop_position - 6 and drop_position + 6
),

evidence as (
    select
        series_key, drop_position, position,
        analysis.log_likelihood((score - level_after) / noise)
        - analysis.log_likelihood((score - level_before) / noise) as evidence
    from adjusted
    inner join near using (series_key, slot)
    union all
    select series_key, drop_position, position, evidence
    from heads
    where position >= drop_position - 6
),

-- Everything measured on a base at or after the step is at the new level, heads as well.
landings as (
    select
        series_key,
        drop_position,
        position as landing,
        sum(sum(evidence)) over (
            partition by series_key, drop_position order by position desc
        ) as likelihood
    from evidence
    group by series_key, drop_position, position
)

select
    series_key,
    lane_key,
    drop_position,
    size,
    run_key,
    is_alike,
    landing,
    landing - position as wait,
    likelihood + evidence as likelihood
from heads
inner join landings using (series_key, drop_position)
where position < landing and (is_alike or position >= drop_position - 6)
qualify
    likelihood + evidence
    > max(likelihood + evidence) over (partition by series_key, drop_position) - 20
