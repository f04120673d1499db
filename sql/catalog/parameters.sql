-- One row per parametrized test id whose parameters can be told apart.
--
-- pytest joins parameters with hyphens, which may also occur inside one. Siblings settle it: the id
-- with the fewest parts gives their number, and values seen there place the surplus hyphens.
-- needs test_ids where contains(series_id, '[')
with split as materialized (
    select *, len(parts) - min(len(parts)) over (partition by project, family) as surplus
    from (
        select
            project, series_id,
            split_part(series_id, '[', 1) as family,
            string_split(analysis.bracketed(series_id), '-') as parts
        from test_ids
    )
    where parts is not null
),

places as (
    select
        project, family, place,
        list_distinct(list(part)) as seen,
        if(min(part) = max(part), min(part), null) as only_value,
        only_value || '-' || lead(only_value) over (partition by project, family order by place)
            as pair
    from (select *, unnest(parts) as part, unnest(range(1, len(parts) + 1)) as place from split)
    where surplus = 0
    group by project, family, place
),

-- Two words that only ever occur together, as in reduce-overhead, may be one value.
families as (
    select project, family, list(seen order by place) as seen, unnest(list(place)) as long
    from places
    group by project, family
    having bool_or(
        place = 1 and '' in seen
        or only_value not in ('True', 'False', 'None')
        and regexp_matches(pair, '(^|[A-Za-z])-[a-z0-9]')
    ) is not true
),

-- Each place in turn is tried as the one whose value has the surplus hyphens.
tries as (
    select
        project, series_id, seen, long,
        parts[:long - 1] || [array_to_string(parts[long:long + surplus], '-')]
            || parts[long + surplus + 1:] as param_values
    from split
    inner join families using (project, family)
    where surplus > 0 or long = 1
)

select project, series_id, any_value(param_values) as param_values
from tries
where false not in [place = long or value in seen[place] for value, place in param_values]
group by project, series_id
having min(long) = max(long)
