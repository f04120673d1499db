-- One row per benchmark row: one metric of one test in one run.
select
    run_id,
    project,
    runner,
    environment,
    pr,
    commit_sha,
    base_sha,
    run_at,
    committed_at,
    commit_title,
    commit_order,
    order_basis,
    same_host,
    source,
    line as source_line,
    test_id,
    test_name,
    params,
    param_values,
    metric,
    coalesce(status, 'ok') as status,
    unit,
    original_unit,
    value,
    spread,
    samples,
    baseline_value,
    higher_is_better,
    case unit when 'ops/s' then value when 's' then 1 / nullif(value, 0) end as ops,
    case unit
        when 'ops/s' then baseline_value
        when 's' then 1 / nullif(baseline_value, 0)
    end as baseline_ops,
    mean_s,
    max_s,
    analysis.change_pct(baseline_value, value, higher_is_better) as change_pct,
    family,
    branch,
    is_dirty,
    median_s,
    min_s,
    named_params
from store.measurements
inner join analysis.runs using (run_key)
inner join (select * exclude (project, runner, environment) from analysis.tests) using (test_key)
where forgotten_at is null
