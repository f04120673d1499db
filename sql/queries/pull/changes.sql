-- A judged pull request, in the columns of analysis.compare_ends.
with changes as (
    select
        project, runner, environment, test_id, metric, unit,
        baseline_value as value_before,
        value as value_after,
        if(
            has_ratio and size is not null,
            {change: size::double, low: low::double, high: high::double}, null
        ) as terms,
        analysis.pct(terms['change']) as change_pct,
        analysis.pct(terms['low']) as low_pct,
        analysis.pct(terms['high']) as high_pct,
        case
            when evidence is null then 'added'
            when evidence = 'regression' then 'worse'
            when evidence = 'improved' then 'better'
            when evidence = 'unchanged' then 'unchanged'
            else 'unsure'
        end as verdict,
        is_assumed as is_noise_assumed,
        is_muted
    from judged
    inner join candidates using (candidate_key)
    where value is not null
    union all by name
    select distinct project, runner, environment, test_id, metric, unit, 'removed' as verdict
    from missing
)

select
    project, runner, environment, test_id, metric, unit, value_before, value_after,
    change_pct, low_pct, high_pct, verdict,
    analysis.family(test_id) as family,
    analysis.test_name(test_id) as test_name,
    analysis.short_id(test_id) as short_id,
    coalesce(is_noise_assumed, false) as is_noise_assumed,
    coalesce(is_muted, false) as is_muted,
    base_sha as sha_before,
    commit_sha as sha_after,
    false as is_nearest,
    same_host is false as crosses_hosts,
    terms,
    null as pair
from changes
inner join (select project, runner, environment, commit_sha, base_sha, same_host from candidates)
    using (project, runner, environment)
