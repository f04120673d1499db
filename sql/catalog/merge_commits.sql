-- One row per commit known to have landed a pull request, measured or not. Of several claims on a
-- commit, the one with the most `trust` holds.
-- kept
with described as materialized (
    select project, sha, position, title, committed_at, trailer_pr
    from store.git_commits
    where position is not null
    union all
    select project, sha, null, title, committed_at, trailer_pr from store.fetched_ranges
    union all
    select project, main_sha, null, commit_title, committed_at, trailer_pr
    from run_facts
    where not is_off_main and main_sha is not null
),

merged as materialized (
    select pulls.project, pr, title, merged_at, coalesce(full_sha, merge_sha) as sha
    from store.pull_requests as pulls
    left join full_shas on pulls.project = full_shas.project and merge_sha = sha
    where state = 'merged'
),

-- ghstack's merge commit is on a branch of its own, so it is not among these.
named as materialized (
    select
        project, sha, position, committed_at, merged_at,
        regexp_extract(described.title, '\(#\d+\)\s*$|^Merge pull request #\d+') as mention,
        coalesce(trailer_pr, try_cast(regexp_extract(mention, '\d+') as integer)) as own_pr,
        coalesce(merged.pr, own_pr) as pr,
        case when merged.pr is not null then 4 when trailer_pr is not null then 3 else 2 end
            as trust
    from described
    left join merged using (project, sha)
),

claims as (
    select project, sha, pr, trust from named where pr is not null
    union all
    -- A cherry-pick with no trailer still has the pull request's title. Clocks differ a little.
    select project, described.sha, pr, 1
    from (from merged anti join named using (project, pr))
    inner join described using (project, title)
    where committed_at - merged_at between -interval 1 hour and interval 1 minute
    union all
    -- A rebase merge makes all its commits in one moment, and GitHub names only the last.
    select earlier.project, earlier.sha, last.pr, 0
    from described as earlier
    asof inner join (from named where pr is not null and position is not null) as last
        on earlier.project = last.project and earlier.position <= last.position
    where
        own_pr is null
        and abs(date_diff('seconds', earlier.committed_at, last.committed_at)) <= 2
        and abs(date_diff('minutes', last.committed_at, merged_at)) <= 60
)

select project, sha, arg_max(pr, (trust, pr)) as pr
from claims
group by project, sha
