-- What the report shows of pull requests.

-- One row per result of a pull request, worst first. A later push supersedes it.
create temp table page_results as
select
    project, pr, runner, environment, test_id, metric, commit_sha, base_sha, commit_order, run_at,
    analysis.six_digits(baseline_value) as level_before,
    analysis.six_digits(value) as level_after,
    round(change_pct, 2) as change_pct,
    rise_pct(baseline_value, value, higher_is_better) as rise_pct,
    verdict as state,
    check_verdict, reason, incident_id, is_muted,
    commit_sha is not distinct from first_value(commit_sha) over pushes
    and (commit_sha is not null or rank() over runs = 1) as is_latest
from v1.pr_verdicts
inner join (select run_id, commit_sha, base_sha, run_at from v1.runs) using (run_id)
left join directions using (project, test_id, metric)
window
    pushes as (partition by project, pr, runner, environment order by run_at desc, run_id),
    runs as (partition by project, pr, runner, environment, test_id, metric order by run_at desc)
order by
    incident_id is null, check_verdict != 'regression', check_verdict in ('noisy', 'unchanged'),
    change_pct, test_id, metric, runner, environment, run_id;

-- One row per pull request that was measured, merged or suspected, the highest number first.
-- `verdicts` is the gate's table, so the page says what `check --pr` does.
create temp view page_pulls as
with checks as (
    select project, pr, count(*) as results from page_results where is_latest group by all
),

failures as (
    select
        project, pr,
        list(distinct {job: job, category: category} order by {job: job, category: category})
            as failures
    from v1.ci_failures
    where pr is not null
    group by all
),

-- Of the ways in which an incident points to a pull request, the gravest counts.
ties as (
    select
        project, pr,
        ['to_blame', 'suspect', 'in_range', 'cleared'][min(remoteness)] as standing,
        list(distinct incident_id order by incident_id) filter (remoteness < 4) as incident_ids
    from (
        select incident_id, pr, 1 as remoteness from v1.pr_verdicts
        union all
        select
            incident_id, pr,
            case
                when suspects.commit_sha = culprit_sha then 1
                when is_cleared then 4
                else if(is_narrowed, 2, 3)
            end
        from v1.suspects
        inner join analysis.incidents using (incident_id)
        union all
        select incident_id, unnest(suspect_prs) as pr, if(pr in named_prs, 2, 3)
        from analysis.incidents
    )
    inner join v1.incidents using (incident_id)
    group by all
),

-- A pull request on a base that had just slowed down looks guilty on a chart, and is not.
inheritances as (
    select project, pr, list(distinct incident_id order by incident_id) as inherited
    from v1.runs
    inner join v1.incidents using (project, commit_order)
    where pr is not null and pr not in suspect_prs
    group by all
),

merges as (
    select distinct on (project, pr)
        project, pr, commit_sha, dated_at, replace(title, format(' (#{})', pr), '') as subject
    from (
        select project, merged_pr as pr, commit_sha, page_commits.commit_title as title, dated_at
        from v1.commits
        inner join page_commits using (project, commit_sha)
        union all
        select project, pr, sha, title, committed_at
        from analysis.merge_commits
        inner join (
            from store.git_commits union all by name from store.fetched_ranges
        ) using (project, sha)
    )
    order by project, pr, dated_at desc, commit_sha
),

known as (
    select project, pr from v1.pull_requests
    union select project, pr from checks
    union select project, pr from ties
    union select project, merged_pr from v1.commits
    union select project, unnest(prs) from v1.improvements
)

select
    project, pr, state,
    coalesce(title, subject) as title,
    coalesce(commit_sha, merge_sha) as merge_sha,
    coalesce(merged_at, dated_at) as merged_at,
    coalesce(verdicts.verdict, 'not_measured') as verdict,
    results, standing, incident_ids, inherited, failures
from known
left join v1.pull_requests using (project, pr)
left join merges using (project, pr)
left join checks using (project, pr)
left join verdicts using (project, pr)
left join failures using (project, pr)
left join ties using (project, pr)
left join inheritances using (project, pr)
where pr is not null
order by pr desc;
