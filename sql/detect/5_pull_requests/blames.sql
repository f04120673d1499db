-- One row per drop of main, nearby run of a pull request and commit at which that might have
-- landed, with the log-likelihood that it brought the drop. What is known of merges is applied
-- later.
-- kept
-- needs pr_rows
with drops as (
    select
        track, window_key, series_key, runner_key, position as drop_position,
        position - 2 * analysis.misplaced_commits() as earliest,
        position + 2 * analysis.misplaced_commits() as latest,
        level - size as level_before, level as level_after, size, spread, is_suite_wide
    from moves
    semi join pr_rows using (window_key)
    where size < 0 and not is_gradual
),

-- How much better the new level explains each nearby pull request than the old one does.
candidates as (
    select
        track, drops.window_key, drops.series_key, drops.runner_key, drop_position, earliest,
        run_key, position, drops.size,
        -- A pull request that slows everything looks like a slow host, so it is taken as measured.
        if(is_suite_wide, against_baseline, paired) as own_change,
        if(is_suite_wide, level_before + against_baseline, level + unpaired) as score,
        analysis.evidence_for(level_after, level_before, score, error) as evidence,
        -- Its own results show a good part of the drop and not much more, and its base lacks it.
        score - level_before < drops.size / 3
        and score - level_after > least(drops.size / 2, -analysis.outlier_sigmas() * error)
        and coalesce(own_change < drops.size / 4, position < drop_position) as is_alike
    from pr_scores
    inner join drops using (window_key, series_key)
    where position between drop_position - analysis.longest_review() and latest
),

evidence as (
    select
        track, drop_position, position,
        analysis.evidence_for(level_after, level_before, score, spread) as evidence
    from (
        select drops.*, unnest(positions) as position, unnest(scores) as score
        from adjusted
        inner join drops using (track)
    )
    where position between earliest and latest
    union all
    select track, drop_position, position, evidence from candidates where position >= earliest
),

-- Everything measured on a base at or after the step is at the new level, candidates as well.
landings as (
    select
        track,
        drop_position,
        position as landing,
        sum(sum(evidence)) over (partition by track, drop_position order by position desc)
            as likelihood
    from evidence
    group by track, drop_position, position
)

select
    window_key,
    series_key,
    runner_key,
    drop_position,
    size,
    run_key,
    is_alike,
    landing,
    landing - position as wait,
    likelihood + evidence as likelihood
from candidates
inner join landings using (track, drop_position)
where position < landing and (is_alike or position >= earliest)
-- The rest are too unlikely to matter.
qualify likelihood + evidence > max(likelihood + evidence) over (
    partition by track, drop_position
) - 20
