-- One row per incident: what would settle it soonest.
with in_play as (
    select
        *,
        -- The likelier a suspect, the more it weighs in halving them.
        sum(1 / rank) over (partition by incident_id order by position)
        / sum(1 / rank) over (partition by incident_id) as share_so_far,
        count(*) over (partition by incident_id order by position) as suspects_so_far,
        count(*) over (partition by incident_id) as suspects
    from analysis.suspects
    where not is_cleared
),

halves as (
    select
        incident_id,
        suspects,
        commit_sha as middle_sha,
        suspects_so_far
    from in_play
    qualify row_number() over (
        partition by incident_id
        order by suspects_so_far = suspects, abs(share_so_far - 0.5), position
    ) = 1
),

decided as (
    select
        *,
        case
            when status = 'recovered' or is_stale then 'nothing'
            when is_settled and cause = 'environment' then 'annotate'
            when is_settled and status = 'acknowledged' then 'nothing'
            when is_settled then 'ack'
            when is_decided and previous_sha is not null then 'remeasure'
            when commits is null and not is_order_guessed and commit_sha is not null then 'add_git'
            when suspects > 1 and commits is not null then 'bisect'
            when not is_confirmed then 'wait'
            when cause in ('code', 'benchmark', 'dependency') and suspects = 1 then 'review'
            when previous_sha is not null then 'remeasure'
            else 'ack'
        end as action
    from analysis.incidents
    left join halves using (incident_id)
)

select
    incident_id,
    action,
    case
        when action in ('bisect', 'review') then middle_sha
        when action = 'remeasure' then previous_sha
        when action = 'annotate' then commit_sha
    end as commit_sha,
    anchor_runner as runner,
    case action
        when 'nothing' then 'nothing to do: ' || case
            when status = 'recovered' then 'it is back at the old level'
            when is_stale then 'these tests are no longer measured'
            else 'it is acknowledged, and its cause is known'
        end
        when 'annotate' then 'record the change of environment, so that the levels restart there'
        when 'ack' then 'decide whether to fix it or accept it, and record that'
        when 'add_git'
            then 'ingest with a clone that has both ends of the range, to learn what changed'
        when 'bisect' then format(
            'measure {}: slow leaves {} of the {} suspects, and fast the other {}',
            analysis.short_sha(middle_sha), suspects_so_far, suspects, suspects - suspects_so_far
        )
        when 'wait' then 'wait for more commits of main: '
            || analysis.duration(lasted, is_confirmed, confirm_runs)
        when 'review' then format(
            'read {}, the only commit in the range that could have done it;'
            || ' if it looks innocent, measure {} again',
            analysis.short_sha(middle_sha),
            coalesce(analysis.short_sha(previous_sha), 'the commit before')
        )
        when 'remeasure' then format(
            'measure {} again: if it is now slow too, no commit of this project is to blame',
            analysis.short_sha(previous_sha)
        )
    end as reason
from decided
