-- What several of the report's queries share. These last only as long as its connection.

-- How much a measurement itself rose, where lower is better: a change of -20% is a rise of 25%.
create or replace temporary macro rise_pct(before, after, higher_is_better) as case
    when not higher_is_better and before > 0 and after > 0 then round(100 * (after / before - 1), 2)
end;

-- A positive whole number as parameters spell it: 1000, 1_000, 1e3, 1k, 1kB or 1KiB. Else NULL.
create or replace temporary macro size_of(text) as case
    when regexp_full_match(text, '(?i)[1-9][\d_]{0,17}(e\d\d?|[kmg]i?)?b?') then
        try_cast(regexp_extract(replace(text, '_', ''), '(?i)^\d+(e\d+)?') as double)
        * if(text ilike '%i%', 1024, 1000)
        ** coalesce(list_position(['k', 'm', 'g'], regexp_extract(lower(text), '[kmg]')), 0)
end;

-- One row per result of a pull request. A later run of the same test supersedes it.
create or replace temporary macro pull_results() as table
select
    pr_verdicts.*,
    commit_sha,
    base_sha,
    run_at,
    higher_is_better,
    rank() over (
        partition by project, pr, runner, environment, test_id, metric order by run_at desc
    ) = 1 as is_latest
from v1.pr_verdicts
inner join (select run_id, commit_sha, base_sha, run_at from v1.runs) using (run_id)
inner join (
    select project, runner, environment, test_id, metric, min(higher_is_better) as higher_is_better
    from analysis.series
    group by all
) using (project, runner, environment, test_id, metric);
