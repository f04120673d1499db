-- One row per commit that only has an author's date, and whose first run tells better when it
-- landed. A rebase keeps that date, so it can run backwards along main. A job that measures the tip
-- on a schedule gives the true order, but one that works through old commits does not.
-- needs run_facts where is_author_date
with first_runs as (
    select
        project,
        runner_key,
        commit_ref,
        bool_or(is_author_date) as is_author_date,
        min(run_at) as first_at,
        min(committed_at) > lag(first_at) over in_turn as is_newer_than_last_run,
        least(first_at - lag(first_at) over in_turn, lead(first_at) over in_turn - first_at) as gap
    from run_facts
    where pr is null and measures_main_commit and run_at is not null
    group by project, runner_key, commit_ref
    window in_turn as (partition by runner_key order by min(run_at), commit_ref)
),

followed as (
    select
        *,
        bool_or(is_newer_than_last_run) over (
            runner order by first_at, commit_ref rows between 5 preceding and 5 following
        ) as follows_the_tip,
        -- One job that measures several commits may take them in any order. Runs that are close
        -- together are separate jobs only where that is the runner's usual pace.
        gap > interval 4 hours
            or avg(is_newer_than_last_run::integer) over runner > 0.5
            and 2 * epoch(gap) >= median(epoch(gap)) over runner as is_measured_alone
    from first_runs
    window runner as (partition by runner_key)
)

select project, commit_ref, min(first_at) as landed_at
from followed
where is_author_date and is_measured_alone and follows_the_tip
group by project, commit_ref
