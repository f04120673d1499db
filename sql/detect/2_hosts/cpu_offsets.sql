-- One row per track and CPU model of a pool: how much better the test scores on it than on the
-- pool's reference model, going by neighbouring commits that ran on the two.
-- kept
-- needs window_commits where cpu is not null
with models as (
    select window_key, cpu, count(*) as commits
    from window_commits
    where cpu is not null
    group by window_key, cpu
    qualify count(*) over (partition by window_key) > 1
),

-- By name among the common ones, so that neighbouring windows agree.
pools as (
    select window_key, min(cpu) as reference
    from (
        from models
        qualify 2 * commits >= max(commits) over (partition by window_key)
    )
    group by window_key
),

points as (
    select window_key, series_key, reference, unnest(positions) as position, unnest(scores) as score
    from tracks
    inner join pools using (window_key)
),

switches as (
    select
        window_key, series_key, reference,
        if(cpu = reference, lag(cpu) over track, cpu) as model,
        if(cpu = reference, -1, 1) * (score - lag(score) over track) as gain
    from points
    inner join window_commits using (window_key, position)
    window track as (partition by window_key, series_key order by position)
    qualify (cpu = reference) != (lag(cpu) over track = reference)
)

select distinct
    window_key, series_key, unnest([model, reference]) as cpu, unnest([gain, 0]) as cpu_offset
from (
    select window_key, series_key, reference, model, median(gain) as gain
    from switches
    group by all
    -- With fewer switches, a change of the code at one would pass for the models' difference.
    having count(*) >= analysis.fewest_samples()
)
