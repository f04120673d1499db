-- One row per commit known to have merged a pull request: from GitHub, or from a squash or merge
-- commit's title.
-- kept
with titles as (
    select project, sha, title from store.git_commits where position is not null
    union
    select project, main_sha, commit_title from run_facts where commit_title is not null
),

claims as (
    select project, coalesce(full_sha, merge_sha) as sha, pr, 1 as trust
    from store.pull_requests
    left join (select project, sha as merge_sha, full_sha from full_shas) using (project, merge_sha)
    where state = 'merged'
    union all
    select
        project,
        sha,
        try_cast(
            regexp_extract(regexp_extract(title, '\(#\d+\)\s*$|^Merge pull request #\d+'), '\d+')
            as integer
        ),
        0
    from titles
)

select project, sha, arg_max(pr, (trust, pr)) as pr
from claims
where sha is not null and pr is not null
group by project, sha
