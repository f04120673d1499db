-- One row per commit that only has an author's date, and whose first run tells better when it
-- landed. A rebase keeps that date, so it can run backwards along main. A job that measures the tip
-- on a schedule gives the true order, but one that works through old commits does not.
with first_runs as (
    select
        project,
        runner_key,
        commit_ref,
        min(run_at) as run_at,
        min(committed_at) as written_at,
        bool_or(is_author_date) as is_author_date
    from run_facts
    where
        pr is null and measures_main_commit and run_at is not null
        and runner_key in (select runner_key from run_facts where is_author_date)
    group by project, runner_key, commit_ref
),

spaced as (
    select
        *,
        written_at > lag(run_at) over lane as is_newer_than_last_run,
        least(run_at - lag(run_at) over lane, lead(run_at) over lane - run_at) as gap
    from first_runs
    window lane as (partition by runner_key order by run_at, commit_ref)
),

followed as (
    select
        *,
        bool_or(is_newer_than_last_run) over (
            partition by runner_key order by run_at, commit_ref
            rows between analysis.tip_following_runs() preceding
            and analysis.tip_following_runs() following
        ) as follows_the_tip,
        -- One job that measures several commits may take them in any order. Runs that are close
        -- together are separate jobs only where that is the runner's usual pace.
        gap > analysis.longest_job()
        or (
            avg(is_newer_than_last_run::integer) over (partition by runner_key) > 0.5
            and 2 * epoch(gap) >= median(epoch(gap)) over (partition by runner_key)
        ) as is_measured_alone
    from spaced
)

select project, commit_ref, min(run_at) as landed_at
from followed
where is_author_date and is_measured_alone and follows_the_tip
group by project, commit_ref
