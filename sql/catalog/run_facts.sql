-- One row per run, forgotten ones too, with its shas in full and a name for its main commit.
with in_full as (
    select
        runs.* replace (
            coalesce(head.full_sha, commit_sha) as commit_sha,
            coalesce(base.full_sha, base_sha) as base_sha,
            is_off_main or pulls.base_branch is not null as is_off_main
        ),
        lanes.project,
        runner,
        environment
    from store.runs
    inner join store.lanes using (lane_key)
    left join full_shas as head on lanes.project = head.project and commit_sha = head.sha
    left join full_shas as base on lanes.project = base.project and base_sha = base.sha
    left join store.pull_requests as pulls on lanes.project = pulls.project and runs.pr = pulls.pr
)

select
    *,
    if(pr is null, commit_sha, base_sha) as main_sha,
    -- Stands in for the sha where a source names no commit.
    coalesce(main_sha, 'base of #' || pr, 'run at ' || run_at) as commit_ref,
    left(md5(concat_ws(
        chr(31), project, runner, environment, figures_digest,
        coalesce('#' || pr, concat(commit_sha, ' ', run_at))
    )), 12) as run_id
from in_full
