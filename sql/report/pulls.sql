-- One row per project, with where each of its pull requests stands, as JSON. The measured come
-- first, then suspects, each newest first.
with tallies as (
    select
        project,
        pr,
        sum(results)::integer as results,
        list(struct_pack(verdict, results) order by results, verdict) as verdicts,
        list(verdict) as kinds,
        flatten(list(checked)) as checked
    from (
        select project, pr, verdict, count(*) as results, list(distinct check_verdict) as checked
        from pull_results()
        where is_latest
        group by all
    )
    group by all
),

blames as (
    select project, pr, list(distinct incident_id order by incident_id) as blamed_for
    from v1.pr_verdicts
    where incident_id is not null
    group by all
),

suspicions as (
    select
        project, pr, list(incident_id order by rank) as suspected_of,
        bool_or(is_narrowed or pr in named_prs) as is_named
    from (
        select incident_id, unnest(named_prs) as pr from analysis.incidents
        union
        select incident_id, pr from v1.suspects where pr is not null and not is_cleared
    )
    inner join analysis.incidents using (incident_id)
    anti join v1.pr_verdicts using (project, pr, incident_id)
    group by all
),

-- A pull request on a base that had just slowed down looks guilty on a chart, and is not.
inheritances as (
    select project, pr, list(distinct incident_id order by incident_id) as inherited
    from v1.runs
    inner join v1.incidents using (project, commit_order)
    where pr is not null and not list_contains(coalesce(suspect_prs, []), pr)
    group by all
),

-- A commit that merged a pull request, whether or not it was measured, also gives its title.
merges as (
    select
        project, pr, min(struct_pack(commit_sha, title)) as merge,
        coalesce(min(committed_at), min(run_at)) as landed_at
    from (
        select project, merged_pr as pr, commit_sha, commit_title as title, committed_at
        from v1.commits
        union all by name
        select project, pr, sha as commit_sha, title, committed_at
        from analysis.merge_commits
        inner join store.git_commits using (project, sha)
        semi join (
            select project, pr from analysis.suspects inner join analysis.shifts using (incident_id)
        ) using (project, pr)
        union all by name
        select project, pr, suspects.commit_sha, title
        from v1.suspects
        inner join v1.incidents using (incident_id)
    )
    left join (select project, commit_sha, run_at from v1.runs where pr is null)
        using (project, commit_sha)
    where pr is not null
    group by all
),

gains as (
    select distinct project, unnest(prs) as pr from v1.improvements
),

pulls as (
    select
        project,
        pr,
        coalesce(title, replace(merge.title, format(' (#{})', pr), '')) as title,
        state,
        coalesce(merge.commit_sha, merge_sha) as merge_sha,
        coalesce(merged_at, landed_at) as merged_at,
        case
            when blamed_for is not null then 'to_blame'
            when is_named then 'suspect'
            when list_contains(kinds, 'unconfirmed') then 'unconfirmed'
            when list_contains(kinds, 'suite_wide') then 'suite_wide'
            when list_contains(checked, 'regression') then 'not_landed'
            when suspected_of is not null then 'in_range'
            when kinds is null then 'unmeasured'
            when list_has_all(['new', 'failed', 'skipped'], kinds) then 'unjudged'
            when list_has_any(checked, ['inconclusive', 'failed']) then 'inconclusive'
            else 'clear'
        end as standing,
        coalesce(results, 0) as results,
        verdicts,
        blamed_for,
        suspected_of,
        inherited
    from v1.pull_requests
    full join tallies using (project, pr)
    full join merges using (project, pr)
    full join gains using (project, pr)
    full join suspicions using (project, pr)
    left join blames using (project, pr)
    left join inheritances using (project, pr)
)

select
    project,
    to_json(list(pulls order by results = 0, standing = 'unmeasured', pr desc)) as payload
from pulls
group by project
order by project
