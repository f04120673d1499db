-- One row per commit at which much of a window's suite changed level.
with movers as (
    select
        window_key,
        position,
        count(*) filter (size > 0) as risen,
        count(*) filter (size < 0) as fallen
    from moves
    where is_voter and not is_slide and points_after >= analysis.shortest_level()
    group by window_key, position
),

crowds as (
    select
        window_key,
        position,
        risen + fallen = max(risen + fallen) over nearby as is_peak,
        sum(risen) over nearby / voters as risen_share,
        sum(fallen) over nearby / voters as fallen_share,
        bool_or(is_suite_step) over nearby as has_suite_step
    from slot_hosts
    left join movers using (window_key, position)
    window nearby as (
        partition by window_key order by position
        range between analysis.misplaced_commits() preceding
        and analysis.misplaced_commits() following
    )
)

select window_key, position
from crowds
where
    -- A modest step of the whole suite shows in its quietest tests only. On noisy hosts it may
    -- pass for one of them, and leave the tests that differ most from it, in both directions.
    is_peak and risen_share + fallen_share > if(
        has_suite_step or least(risen_share, fallen_share) > analysis.each_way_share(),
        analysis.backed_suite_share(),
        analysis.suite_share()
    )
union
select window_key, position from upheavals
