-- One row per commit that only has an author's date, and whose first run tells better when it
-- landed. A rebase keeps that date, so it can run backwards along main. A job that measures the tip
-- on a schedule gives the true order, but one that works through old commits does not.
with first_runs as (
    select
        project,
        lane_key,
        commit_ref,
        min(run_at) as run_at,
        min(committed_at) as written_at,
        bool_or(is_author_date) as is_author_date
    from run_facts
    where pr is null and measures_main_commit and run_at is not null
    group by project, lane_key, commit_ref
),

spaced as (
    select
        *,
        written_at > lag(run_at) over lane as is_newer_than_last_run,
        -- One job that measures several commits may take them in any order.
        coalesce(
            least(run_at - lag(run_at) over lane, lead(run_at) over lane - run_at)
            > interval 4 hours,
            false
        ) as is_measured_alone
    from first_runs
    window lane as (partition by lane_key order by run_at, commit_ref)
),

followed as (
    select
        *,
        bool_or(is_newer_than_last_run) over (
            partition by lane_key order by run_at, commit_ref
            rows between 5 preceding and 5 following
        ) as follows_the_tip
    from spaced
)

select project, commit_ref, min(run_at) as landed_at
from followed
where is_author_date and is_measured_alone and follows_the_tip
group by project, commit_ref
