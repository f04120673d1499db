-- One row per commit at which much of a window's suite changed level.
with movers as (
    select
        window_key,
        position,
        count(*) filter (size > 0) as risen,
        count(*) filter (size < 0) as fallen,
        min(family) as first_family,
        max(family) as last_family
    from moves
    inner join (select track, family from tracks) using (track)
    where is_voter and not is_slide and points_after >= analysis.shortest_level()
    group by window_key, position
),

crowds as (
    select
        window_key,
        position,
        (risen + fallen) / voters as own_share,
        risen + fallen = max(risen + fallen) over nearby as is_peak,
        sum(risen) over nearby / voters as risen_share,
        sum(fallen) over nearby / voters as fallen_share,
        min(first_family) over nearby = max(last_family) over nearby as is_one_family,
        bool_or(is_suite_step) over nearby as has_suite_step
    from slot_hosts
    left join movers using (window_key, position)
    window nearby as (
        partition by window_key order by position
        range between analysis.misplaced_commits() preceding
        and analysis.misplaced_commits() following
    )
),

peaks as (
    select window_key, position
    from crowds
    where is_peak and risen_share + fallen_share > case
        -- One function is not the suite, unless there is hardly another.
        when is_one_family then analysis.one_way_share()
        -- A modest step of the whole suite shows in its quietest tests only. On noisy hosts it may
        -- pass for one of them, and leave the tests that differ most from it, in both directions.
        when has_suite_step or least(risen_share, fallen_share) > analysis.each_way_share()
            then analysis.backed_suite_share()
        else analysis.suite_share()
    end
)

-- Noisy hosts blur the suite's own step, so a second crowd close by is the same event.
select crowds.window_key, crowds.position
from crowds
inner join peaks using (window_key)
where
    crowds.position = peaks.position
    or own_share > analysis.each_way_share()
    and abs(crowds.position - peaks.position) <= 2 * analysis.misplaced_commits()
union
select window_key, position from upheavals
