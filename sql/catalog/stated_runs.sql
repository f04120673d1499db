-- One row per run as its sources state it, forgotten ones too, with its shas in full.
with in_full as (
    select
        runs.* replace (
            coalesce(head.full_sha, commit_sha) as commit_sha,
            coalesce(base.full_sha, base_sha) as base_sha,
            from_json(metadata, '"map(varchar, varchar)"') as metadata
        ),
        runners.project,
        runner,
        environment
    from store.runs
    inner join store.runners using (runner_key)
    left join full_shas as head on runners.project = head.project and commit_sha = head.sha
    left join full_shas as base on runners.project = base.project and base_sha = base.sha
),

identified as (
    select
        *,
        concat_ws(
            chr(31), project, runner, environment, figures_digest,
            coalesce('#' || pr, concat(commit_sha, ' ', run_at))
        ) as contents
    from in_full
)

select
    * exclude (contents) replace (if(is_misdated, null, run_at) as run_at),
    -- Later pushes of a pull request that repeat its figures are told apart by their commits.
    left(md5(if(
        row_number() over (partition by contents order by run_at, commit_sha, base_sha) = 1,
        contents,
        concat_ws(chr(31), contents, commit_sha, base_sha, run_at)
    )), 12) as run_id,
    run_at as stated_run_at
from identified
