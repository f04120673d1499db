-- One row per incident, lane and fact that the runs on either side recorded differently. A lasting
-- difference is one that the nearby runs share; a pool of hosts or a nightly build makes others.
-- kept
with nearby_runs as (
    select
        incident_id, lane_key, project, flanks.runner, position, metadata,
        position >= after_position as is_after
    from flanks
    inner join analysis.runs using (lane_key)
    where
        is_on_trend
        and pr is null
        and position > before_position - analysis.nearby_commits()
        and position < after_position + analysis.nearby_commits()
        and (position <= before_position or position >= after_position)
        and cardinality(metadata) > 0
    -- An old commit that is measured again has today's machine and versions.
    qualify row_number() over (
        partition by incident_id, lane_key, position order by run_at, run_id
    ) = 1
),

facts as (
    select * exclude (metadata), unnest(map_entries(metadata), recursive := true) from nearby_runs
),

compared as (
    select
        incident_id,
        lane_key,
        project,
        runner,
        key,
        arg_max(value, position) filter (not is_after) as value_before,
        arg_min(value, position) filter (is_after) as value_after,
        not list_has_any(list(value) filter (not is_after), list(value) filter (is_after))
        and count(distinct value) <= greatest(2, count(*) / 3) as is_lasting
    from facts
    group by incident_id, lane_key, project, runner, key
)

select *, analysis.cause_of_fact(project, key, value_after, is_lasting) as cause
from compared
where value_before != value_after
