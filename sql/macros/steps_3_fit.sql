-- One row per track and level. `tracks` has track, window_key, can_wander, positions,
-- era_positions, scores, plain_scores, min_size, confidence_sigma and streak_evidence. A level that
-- starts an era `is_fixed`. For the others, `sigma` and `noise` are the evidence for its step.
create macro analysis.fit_steps(tracks) as table
with eras as materialized (
    select
        track,
        first_step,
        lead(first_step, 1, points + 1) over (partition by track order by first_step) as next_step
    from (
        select distinct
            track, len(positions) as points,
            1 + len([1 for position in positions if position < start]) as first_step
        from (select *, unnest([0] || era_positions) as start from query_table(tracks))
    )
    where first_step <= points
),

totals as materialized (from analysis.running_totals(tracks)),

proposed as (
    select track, first_step, next_step is not null as is_fixed
    from analysis.propose_steps('eras', 'totals')
    full join eras using (track, first_step)
),

starts as materialized (
    select track, first_step, is_fixed, total, far_before, far_after
    from (select *, step as first_step from totals)
    right join proposed using (track, first_step)
),

evidence as materialized (
    select
        track, scores, plain_scores, last_total, min_size, confidence_sigma, streak_evidence,
        coalesce(wander, 0) as wander, coalesce(wandering, 0) as wandering
    from query_table(tracks)
    semi join (from starts where not is_fixed) using (track)
    inner join (select track, total_after as last_total from totals where step = points)
        using (track)
    left join analysis.measure_wander(tracks, 'totals') using (window_key, can_wander)
),

kept as (
    select *, lead(first_step) over (partition by track order by first_step) as next_step
    from analysis.keep_credible_steps('starts', 'evidence')
)

select
    kept.* replace (coalesce(kept.next_step, len(scores) + 1) as next_step),
    list_median(scores[first_step:coalesce(kept.next_step - 1, -1)]) as level
from query_table(tracks)
inner join kept using (track);

-- An aggregate: a track's levels as a list, with one for each of its points.
create macro analysis.level_at_each_step(level, first_step, next_step) as
    flatten(list(repeat([level], next_step - first_step) order by first_step));
