-- One row per main commit that a run names, with all that is known of its place.
with measured as (
    select
        project,
        commit_ref,
        max(main_sha) as commit_sha,
        min(committed_at) filter (not is_author_date) as committed_at,
        min(committed_at) as written_at,
        min(commit_title) as commit_title,
        -- A pull request may be measured long after its base was made, so runs of main come first.
        coalesce(min(run_at) filter (pr is null), min(run_at)) as first_run_at,
        min(git_position) as git_position,
        bool_and(is_off_main) as is_off_main,
        min(pr) as first_pr
    from run_facts
    where forgotten_at is null
    group by project, commit_ref
),

git_spans as (
    select project, max(committed_at) as tip_at
    from store.git_commits
    where position is not null
    group by project
)

select
    project,
    commit_ref,
    commit_sha,
    coalesce(git.committed_at, measured.committed_at, written_at) as committed_at,
    if(coalesce(git.committed_at, measured.committed_at) is null, landed_at, null) as landed_at,
    coalesce(git.title, commit_title) as commit_title,
    first_run_at,
    first_pr,
    merges.pr as merged_pr,
    if(tip_at is null, git_position, git.position) as git_position,
    case
        when git.sha is not null then git.position is null
        -- A commit that git has never heard of was rewritten, unless it is newer than the clone.
        when
            commit_sha is not null
            and coalesce(measured.committed_at, landed_at, written_at, first_run_at) < tip_at
            then true
        else is_off_main
    end as is_off_main,
    git.fork_position,
    git.depth,
    git.author
from measured
left join landing_times using (project, commit_ref)
left join git_spans using (project)
left join (select *, sha as commit_sha from store.git_commits) as git using (project, commit_sha)
left join (select *, sha as commit_sha from merge_commits) as merges using (project, commit_sha)
