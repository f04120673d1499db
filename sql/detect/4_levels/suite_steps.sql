-- One row per suite and commit at which tests stepped, and whether much of the suite did: most of
-- it, or a quarter if its median moved too or tests went both ways, as a modest step shows only in
-- the quietest tests. One function is not the suite, unless there is hardly another.
-- needs fitted where size is not null
with movers as (
    select
        suite_key,
        positions[first_step] as position,
        count(*) filter (size > 0) as all_risen,
        count(*) filter (size < 0) as all_fallen,
        count(*) filter (size > 0 and is_reference) as risen,
        count(*) filter (size < 0 and is_reference) as fallen,
        count(*) filter (is_reference and next_step - first_step >= analysis.shortest_streak())
            as lasting,
        min(family) as first_family,
        max(family) as last_family
    from tracks
    inner join fitted using (track)
    where size is not null
    group by all
)

select
    suite_key, position, all_risen, all_fallen,
    coalesce(sum(risen + fallen) over nearby / tests > case
        when min(first_family) over nearby = max(last_family) over nearby then 3 / 4
        when
            count(step_size) over nearby > 0 or abs(host) > analysis.other_host_move()
            or least(sum(risen) over nearby, sum(fallen) over nearby) > tests / 10
            then 1 / 4
        else 1 / 2
    end
    -- Noisy hosts blur the commit, so a second crowd beside the largest is part of it.
    and (
        risen + fallen = max(risen + fallen) over nearby or lasting > tests / 10
    ), false) as is_suite_wide
from (
    -- Tests that are new at a commit could not have moved there.
    select
        *,
        least(reference_tests, lag(reference_tests) over (partition by suite_key order by position))
            as tests
    from suite_speeds
)
full join movers using (suite_key, position)
window nearby as (
    partition by suite_key order by position
    range between analysis.misplaced_commits() preceding and analysis.misplaced_commits() following
)
qualify risen is not null
