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

counted as (
    select *, min(len(parts)) over (partition by project, family) as arity from split
),

seen as (
    select project, family, place, list(distinct part) as known
    from (
        select project, family, unnest(parts) as part, generate_subscripts(parts, 1) as place
        from counted
        where len(parts) = arity
    )
    group by all
),

families as (
    select project, family, list(known order by place) as known from seen group by all
),

compared as (
    select
        *,
        -- Two words that only ever occur together, as in reduce-overhead, may be one value.
        list_bool_or(list_transform(range(1, arity), lambda i:
            len(known[i]) = 1 and len(known[i + 1]) = 1
            and known[i][1] not in ('True', 'False', 'None')
            and regexp_matches(known[i][1] || '-' || known[i + 1][1], '(^|[A-Za-z])-[a-z0-9]')
        )) is true or list_contains(known[1], '') as is_doubtful,
        -- The places at which one long value would leave only known values around it.
        list_filter(range(1, arity + 1), lambda long:
            list_bool_and(list_transform(range(1, arity + 1), lambda i:
                i = long or list_contains(known[i], parts[if(i < long, i, i + len(parts) - arity)])
            ))
        ) as long_places
    from counted
    inner join families using (project, family)
)

select
    project,
    series_id,
    case
        when len(parts) = arity then parts
        else
            parts[:long_places[1] - 1]
            || [array_to_string(parts[long_places[1]:long_places[1] + len(parts) - arity], '-')]
            || parts[long_places[1] + len(parts) - arity + 1:]
    end as param_values
from compared
where not is_doubtful and (len(parts) = arity or len(long_places) = 1)
