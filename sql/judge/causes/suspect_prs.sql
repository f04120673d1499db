-- One row per incident with suspect pull requests: those whose own runs showed the drop or, failing
-- any, those merged in its range. A guessed order names none, nor does a cause that lies elsewhere.
with blamed as (
    select incident_id, pr, count(*) as reproduced
    from members
    inner join culprits using (series_key, position)
    where is_counted
    group by all
),

merged as (
    select incident_id, pr from suspects where pr is not null
    union
    -- Without git, a merge that nothing measured is known by its time alone.
    select incident_id, pr
    from incident_sizes
    anti join (from suspects where is_range_whole) using (incident_id)
    inner join analysis.merges using (project)
    where
        merges.commit_order between previous_order + 1 and incident_sizes.commit_order
        and not is_order_guessed
),

candidates as (
    select incident_id, pr, reproduced, min(rank) as rank
    from blamed
    full join merged using (incident_id, pr)
    inner join causes using (incident_id)
    left join suspects using (incident_id, pr)
    group by incident_id, pr, reproduced
    having not bool_and(coalesce(is_unlikely, is_decided and cause in ('environment', 'dependency')))
    qualify reproduced is not null or count(reproduced) over (partition by incident_id) = 0
)

select
    incident_id,
    list(pr order by reproduced desc, rank, pr) as suspect_prs,
    count(reproduced) > 0 as is_reproduced
from candidates
group by incident_id
