-- One row per parametrized test id whose parameters can be told apart.
--
-- pytest joins parameters with hyphens, which may also occur inside one. Siblings settle it: the id
-- with the fewest parts gives their number, and values seen there place the surplus hyphens.
with split as (
    select distinct
        project,
        series_id,
        split_part(series_id, '[', 1) as family,
        string_split(analysis.bracketed(series_id), '-') as parts
    from test_ids
    where analysis.bracketed(series_id) is not null
),

counted as materialized (
    select
        *,
        min(len(parts)) over (partition by project, family) as arity,
        len(parts) - arity as surplus
    from split
),

known as materialized (
    select distinct project, family, unnest(parts) as part, generate_subscripts(parts, 1) as place
    from counted
    where surplus = 0
),

places as (
    select
        project,
        family,
        if(count(*) = 1, min(part), null) as only_value,
        lead(only_value) over (partition by project, family order by place) as next_value,
        place = 1 and min(part) = '' as starts_with_hyphen
    from known
    group by project, family, place
),

-- Two words that only ever occur together, as in reduce-overhead, may be one value.
doubtful as (
    from places
    where starts_with_hyphen or (
        only_value not in ('True', 'False', 'None')
        and regexp_matches(only_value || '-' || next_value, '(^|[A-Za-z])-[a-z0-9]')
    )
),

-- The places at which one long value would leave only known values before and after it.
long_places as (
    select
        ids.project,
        series_id,
        coalesce(max(ids.place) filter (after.part is null), 1) as earliest,
        coalesce(min(ids.place) filter (before.part is null), max(arity)) as latest
    from (select *, unnest(range(1, arity + 1)) as place from counted where surplus > 0) as ids
    left join known as before
        on
            ids.project = before.project and ids.family = before.family
            and ids.place = before.place and parts[ids.place] = before.part
    left join known as after
        on
            ids.project = after.project and ids.family = after.family
            and ids.place = after.place and parts[ids.place + surplus] = after.part
    group by ids.project, series_id
)

select
    project,
    series_id,
    case
        when surplus = 0 then parts
        else
            parts[:latest - 1]
            || [array_to_string(parts[latest:latest + surplus], '-')]
            || parts[latest + surplus + 1:]
    end as param_values
from counted
anti join doubtful using (project, family)
left join long_places using (project, series_id)
where surplus = 0 or earliest = latest
