-- One row per incident with suspects: the pull requests to blame or, failing that, those merged in
-- its commit range. An order guessed from pull request numbers names no suspect.
with blamed as (
    select incident_id, list(pr order by tests desc, pr) as prs
    from (
        select incident_id, pr, count(*) as tests
        from members
        inner join culprits using (series_key, position)
        group by all
    )
    group by incident_id
),

ranges as (
    select
        incident_id, project,
        max(previous_order) as previous_order, min(commit_order) as commit_order
    from members
    where is_anchor and not is_order_guessed
    group by all
),

merged as (
    select incident_id, list_sort(list(distinct pr)) as prs
    from ranges
    inner join analysis.merges
        on
            ranges.project = merges.project
            and merges.commit_order > previous_order
            and merges.commit_order <= ranges.commit_order
    group by incident_id
)

select incident_id, coalesce(blamed.prs, merged.prs) as suspect_prs
from blamed
full join merged using (incident_id)
