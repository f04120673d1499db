-- One row per shift, with the size of its range and the pull requests to suspect: those whose own
-- runs showed the drop or, failing any, those that merged in the range.
-- kept
-- needs shifts
with sizes as materialized (
    select
        shifts.incident_id, project, previous_order, commit_order, is_order_guessed, drops_shown_by,
        nullif(count(*) filter (is_range_whole), 0)::integer as commits,
        nullif(count(*) filter (not is_cleared), 0) as suspects_left
    from shifts
    left join suspects using (incident_id)
    group by all
),

mentions as (
    select incident_id, pr, rank, is_unlikely from suspects where pr is not null
    union all by name
    select
        incident_id,
        unnest(map_keys(drops_shown_by)) as pr,
        unnest(map_values(drops_shown_by)) as drops_shown
    from sizes
    union all by name
    -- Without git, a merge that nothing measured is known by its time alone.
    select incident_id, pr
    from sizes
    inner join analysis.merges using (project)
    where
        merges.commit_order between previous_order + 1 and sizes.commit_order
        and commits is null and not is_order_guessed
),

pulls as (
    select incident_id, pr, max(drops_shown) as drops_shown, min(rank) as rank
    from mentions
    inner join causes using (incident_id)
    group by incident_id, pr
    having not coalesce(
        bool_and(is_unlikely), bool_or(is_decided and cause in ('environment', 'dependency'))
    )
),

listed as (
    select
        incident_id,
        list(pr order by drops_shown desc, rank, pr) as prs,
        count(drops_shown) as reproducing
    from pulls
    group by incident_id
)

select
    incident_id,
    commits,
    suspects_left,
    coalesce(if(reproducing > 0, prs[:reproducing], prs), []) as suspect_prs,
    greatest(suspects_left, len(suspect_prs)) <= analysis.most_named_suspects() as is_narrowed,
    if(is_narrowed or reproducing > 0, suspect_prs, []) as named_prs
from sizes
left join listed using (incident_id)
