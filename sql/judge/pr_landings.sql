-- One row per run of a pull request, with what is known of its fate. `landing` is the runner's
-- first commit that contains its merge.
-- kept
-- needs analysis.runs where pr is not null
with merged as (
    select project, pr, min(commit_order) as merge_order from analysis.merges group by all
),

last_measured as (
    select runner_key, max(position) as last_position
    from analysis.measured_commits
    group by runner_key
),

fates as (
    select run_key, runner_key, runs.project, pr, position, merge_order, state, last_position
    from analysis.runs
    left join merged using (project, pr)
    left join store.pull_requests using (project, pr)
    left join last_measured using (runner_key)
    where pr is not null and forgotten_at is null
)

select
    run_key,
    pr,
    landed.position as landing,
    merge_order is null and coalesce(state in ('open', 'closed'), false) as is_unmerged,
    merge_order is not null as is_placed,
    state,
    -- The commits measured since it landed or, where that is not known, since it could have.
    case
        when is_placed then last_position - landed.position + 1
        when not is_unmerged then last_position - fates.position
    end as later_commits
from fates
asof left join analysis.measured_commits as landed
    on fates.runner_key = landed.runner_key and merge_order <= landed.commit_order
