-- One row per commit known to have landed a pull request, measured or not.
-- kept
with described as (
    select project, sha, position, title, committed_at, trailer_pr
    from store.git_commits
    where position is not null
    union
    select project, sha, null, title, committed_at, trailer_pr from store.fetched_ranges
    union
    select project, main_sha, null, commit_title, committed_at, trailer_pr
    from run_facts
    where not is_off_main and main_sha is not null
),

merged as (
    select project, pr, title, merged_at, coalesce(full_sha, merge_sha) as sha
    from store.pull_requests
    left join (select project, sha as merge_sha, full_sha from full_shas) using (project, merge_sha)
    where state = 'merged'
),

claims as (
    -- ghstack's merge commit is on a branch of its own, and the real one is a cherry-pick.
    select project, sha, pr, 3 as trust from merged semi join described using (project, sha)
    union all
    select project, sha, trailer_pr, 2 from described
    union all
    select
        project,
        sha,
        try_cast(
            regexp_extract(regexp_extract(title, '\(#\d+\)\s*$|^Merge pull request #\d+'), '\d+')
            as integer
        ),
        1
    from described
),

named as (
    select project, sha, arg_max(pr, (trust, pr)) as pr, min(trust) as least_trust
    from claims
    where pr is not null
    group by project, sha
),

-- A cherry-pick with no trailer still has the pull request's title.
cherry_picked as (
    select project, described.sha, pr
    from (from merged anti join named using (project, pr)) as merged
    inner join described using (project, title)
    where
        committed_at between merged_at - analysis.longest_merge()
        and merged_at + analysis.clock_skew()
),

-- A rebase merge makes all its commits in one moment, and GitHub names only the last.
rebased as (
    select earlier.project, earlier.sha, last.pr
    from (from described where position is not null) as earlier
    asof inner join (
        select project, position, committed_at, pr, least_trust, merged_at
        from named
        inner join described using (project, sha)
        left join (select project, pr, merged_at from merged) using (project, pr)
        where position is not null
    ) as last on earlier.project = last.project and earlier.position <= last.position
    where
        least_trust = 3
        and abs(epoch(last.committed_at - earlier.committed_at)) <= analysis.rebase_seconds()
        and abs(epoch(merged_at - last.committed_at)) <= epoch(analysis.longest_merge())
)

select project, sha, arg_max(pr, (trust, pr)) as pr
from (
    select project, sha, pr, 2 as trust from named
    union all
    select *, 1 from cherry_picked
    union all
    select *, 0 from rebased
)
group by project, sha
