-- One row per shift, runner and key of the metadata that its runs recorded on both sides. One that
-- changed is evidence if it has a `weight`.
-- kept
-- needs neighbouring_runs inner join store.runs using (runner_key) where metadata is not null
with nearby as (
    select
        incident_id, runner_key, runner, project, position, runners,
        position >= after_position as is_after,
        -- An old commit that is measured again has today's machine and versions.
        unnest(map_entries(first(metadata order by run_at, run_id)), recursive := true)
    from (select *, count(*) over (partition by incident_id) as runners from neighbouring_runs)
    inner join analysis.runs using (runner_key, runner, project)
    where
        is_on_trend and pr is null and cardinality(metadata) > 0
        and greatest(before_position - position, position - after_position)
            between 0 and analysis.nearby_commits() - 1
    group by incident_id, runner_key, runner, project, position, runners, is_after
),

-- A lasting difference is one that the nearby runs share; a pool of hosts or a nightly build makes
-- others.
compared as (
    select
        incident_id, runner_key, runner, project, runners, key,
        arg_max(value, position) filter (not is_after) as old_value,
        arg_min(value, position) filter (is_after) as new_value,
        not list_has_any(list(value) filter (not is_after), list(value) filter (is_after))
            and count(distinct value) <= greatest(2, count(*) / 3) as is_lasting
    from nearby
    group by all
    having bool_or(is_after) and not bool_and(is_after)
),

-- Clock speeds, ids and the project's own version point to no cause. A number such as 12.1 is taken
-- for a version only if it seldom changes.
caused as (
    select
        *,
        case
            when old_value = new_value or lower(key) = 'version' then null
            when analysis.key_has(key, regexp_escape(parse_filename(project))) then null
            when starts_with(key, 'dependency.') then 'dependency'
            when analysis.key_has(key, '[mg]?hz|load|time|date|commit|branch|url|id') then null
            when analysis.key_has(
                key, 'cpus?|gpu|cores|ram|memory|arch|os|kernel|host|hostname|image'
            ) then if(is_lasting, 'environment', null)
            when analysis.key_has(key, 'version|python|compiler') then 'dependency'
            when regexp_matches(new_value, if(is_lasting, '\d\.\d', '\d\.\d+\.\d'))
                then 'dependency'
        end as cause
    from compared
)

select
    incident_id, runner_key, key, old_value, new_value, cause,
    -- Versions change often enough to meet a culprit by chance, so they prove nothing. What changed
    -- on one runner does not explain a change on another.
    case
        when cause is null then null
        when not is_lasting or runners > count(distinct runner_key) filter (is_lasting) over alike
            then 'possible'
        else if(key = 'cpu', 'proof', 'decisive')
    end as weight,
    format(
        '{} changed from {} to {}{}{}.', if(key = 'cpu', 'The CPU', key), old_value, new_value,
        analysis.on_runners([runner]), if(is_lasting, '', ', as it often does')
    ) as statement
from caused
window alike as (partition by incident_id, cause)
