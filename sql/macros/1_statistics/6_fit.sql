-- Fitting levels to tracks. A track is a series as one window sees it: its points are lists in
-- commit order, and a `step` is an index into them.

-- The `proposed` steps that the comparison accepts, each judged on the points within reach of it
-- and between its neighbours. The weakest of neighbouring failures goes first, and the others are
-- tried again without it.
create macro analysis.keep_credible_steps(proposed, evidence) as table
with recursive rounds as (
    select track, first_step, null::double as sigma, null::double as spread, false as is_settled
    from query_table(proposed)
    union all
    (
        with reaches as (
            select
                track, first_step,
                greatest(lag(first_step) over series, first_step - analysis.reach(), 1) as first,
                least(lead(first_step) over series, first_step + analysis.reach()) - 1 as last
            from rounds
            where not is_settled
            window series as (partition by track order by first_step)
        ),

        sliced as (
            select
                * exclude (scores, spreads, suite_steps, last),
                spreads[(len(scores) - first_step) // analysis.period() + 1] as usual_spread,
                list_min([abs(each - first_step) for each in suite_steps])
                <= analysis.misplaced_commits() as is_expected,
                len(scores) - first_step + 1 as points_since,
                points_since < least(analysis.shortest_streak(), first_step - first + 1)
                    as is_among_latest,
                scores[first:first_step - 1] as before,
                scores[first_step:if(is_among_latest, -1, last)] as after
            from query_table(evidence)
            inner join reaches using (track)
        ),

        sides as (
            select
                *,
                list_median(before) as median_before,
                list_median(after) as median_after,
                least(len(before), len(after)) as fewest,
                len(after) = points_since and len(after) <= len(before) as is_latest
            from sliced
        ),

        scattered as (
            select
                *,
                greatest(usual_spread, analysis.robust_sd(deviations)) as spread,
                if(is_latest, 0, analysis.brief_level_size()) as least_outlier
            from (
                select
                    *,
                    [each - median_before for each in before]
                    || [each - median_after for each in after if not is_among_latest] as deviations
                from sides
            )
        ),

        pairs as (
            select
                track, first_step, before, after, min_size, spread,
                -- A level is at least as sure as one of its runs.
                least(low_frequency, spread) as low_frequency,
                -- The latest commits, or one at which the suite stepped far, are one place to look,
                -- where a history has hundreds.
                confidence_sigma * if(is_expected or is_among_latest, 2 / 3, 1) as sigmas,
                greatest(slow_outlier, least_outlier) as slow_outlier,
                greatest(fast_outlier, least_outlier) as fast_outlier,
                -- One run is no level, unless it is the first, or the latest and slow. A few slow
                -- runs of the whole suite are taken for their hosts, unless they are the latest.
                case
                    when is_suite and fewest < analysis.shortest_streak()
                        then fewest = 1 or not is_latest
                    when fewest > 1 or first = 1 and len(before) < len(after) then false
                    else not is_latest or median_after > median_before
                end as is_lone
            from scattered
        ),

        compared as (
            select
                track, first_step, spread, abs(size) / error as sigma,
                if(is_lone, 0, strength) as fit
            from analysis.compare('pairs')
        )

        select track, first_step, sigma, spread, min(fit) over (partition by track) >= 1
        from compared
        window series as (partition by track order by first_step)
        qualify fit >= 1 or fit >= lag(fit) over series or fit > lead(fit) over series
    )
)

select * exclude (is_settled) from rounds where is_settled;

-- One row per track and level, where `sigma` and `spread` are the evidence for the step that starts
-- it. `tracks` has track, suite_key, is_timed, is_suite, scores, min_size, confidence_sigma, the
-- `suite_steps` at which its suite moved, and whether to allow for low-frequency noise,
-- `has_low_frequency`. `periods` is what measure_spreads gives for them.
create macro analysis.fit_levels(tracks, periods) as table
with with_spreads as materialized (
    from query_table(tracks)
    inner join (
        select track, list(spread order by age) as spreads from query_table(periods) group by track
    ) using (track)
),

totals as materialized (from analysis.running_totals('with_spreads')),

ends as materialized (
    select
        track, points,
        sum(total) filter (step = 1) as first_total,
        sum(total_after) filter (step = points) as next_total,
        analysis.record_size(max(-stray, 2)) as slow_record,
        analysis.record_size(max(stray, 2)) as fast_record,
        -- Were runs independent, means of a dozen would differ by one standard error.
        analysis.median_sd(case when step - 1 between analysis.dozen() and points - analysis.dozen()
            then (middle_after - 2 * total + middle_before) / (1e6 * spread)
        end) / sqrt(2 * analysis.dozen()) as excess
    from totals
    group by track, points
),

-- One series says too little of its own excess, so it takes its suite's, less what chance gives.
evidence as materialized (
    select
        track, scores, spreads, min_size, confidence_sigma, is_suite, suite_steps,
        if(is_timed, greatest(analysis.first_outlier(), analysis.unseen_outlier() / points), 0)
            as first_outlier,
        analysis.next_outlier(slow_record, first_outlier) as slow_outlier,
        analysis.next_outlier(fast_record, first_outlier) as fast_outlier,
        greatest(
            (median(excess) over suite) ** 2
            - (
                analysis.low_frequency_onset() + sqrt(2 * analysis.dozen() / sum(points) over suite)
            ) ** 2,
            0
        ) * 2 / analysis.dozen() as excess_variance,
        has_low_frequency::integer * least(
            analysis.low_frequency_margin() * spreads[1] * sqrt(excess_variance),
            analysis.most_low_frequency()
        ) as low_frequency
    from with_spreads
    inner join ends using (track)
    window suite as (partition by suite_key, is_timed)
),

proposed as materialized (
    from analysis.propose_steps('totals', 'ends')
    union
    select track, unnest(suite_steps) from evidence
),

starts as (
    select *, lead(first_step) over (partition by track order by first_step) as next_step
    from (
        from analysis.keep_credible_steps('proposed', 'evidence')
        union all by name
        select track, 1 as first_step from ends
    )
)

select
    starts.* replace (coalesce(starts.next_step, len(scores) + 1)::integer as next_step),
    list_median(scores[first_step:coalesce(starts.next_step - 1, -1)]) as level
from query_table(tracks)
inner join starts using (track);

-- An aggregate: a track's levels as a list, with one for each of its points.
create macro analysis.level_at_each_step(level, first_step, next_step) as
    flatten(list(list_resize([level], next_step - first_step, level) order by first_step));

-- The commits by which a step may be misplaced. One that dwarfs the noise is placed exactly.
create macro analysis.step_reach(size, spread) as
    least(
        floor(analysis.exact_step_sigmas() * spread / abs(size)), 2 * analysis.misplaced_commits()
    );
