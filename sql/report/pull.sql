-- One row per pull request with results or failed jobs, as JSON. Results come worst first, but
-- those that noise explains last.
with results as (
    select
        project,
        pr,
        list(
            struct_pack(
                runner, environment, test_id, metric, commit_sha, base_sha, run_at,
                value := analysis.six_digits(value),
                baseline_value := analysis.six_digits(baseline_value),
                change_pct := round(change_pct, 2),
                rise_pct := rise_pct(baseline_value, value, higher_is_better),
                verdict, reason, incident_id, is_muted, is_latest
            )
            order by
                incident_id is null, verdict in ('noisy', 'unchanged'), change_pct,
                test_id, metric, runner, environment, run_id
        ) as results
    from pull_results()
    group by all
),

failures as (
    select project, pr, list_sort(list(distinct struct_pack(category, job))) as failures
    from v1.ci_failures
    where pr is not null
    group by all
)

select project, pr, to_json(struct_pack(results, failures)) as payload
from results
full join failures using (project, pr)
order by project, pr
