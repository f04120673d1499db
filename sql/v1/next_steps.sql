-- One row per incident: what would settle it soonest.
select
    incident_id,
    case
        when status = 'recovered' or is_stale then 'nothing'
        when is_cause_proven and cause = 'environment' and culprit_sha is null then 'annotate'
        when is_cause_proven and status = 'acknowledged' then 'nothing'
        when is_cause_proven or previous_sha is null or commit_sha is null then 'ack'
        else 'bisect'
    end as action,
    case when action in ('bisect', 'annotate') then commit_sha end as commit_sha,
    anchor_runner as runner,
    case action
        when 'nothing' then 'Nothing to do: ' || case
            when status = 'recovered' then 'it is back at the old level.'
            when is_stale then 'these tests are no longer measured.'
            else 'it is acknowledged, and its cause is known.'
        end
        when 'annotate' then 'Record the change of environment, so that the levels restart there.'
        when 'ack' then 'Decide whether to fix it or accept it, and record that.'
        else 'Measure the range again on one machine. That proves a commit, or clears them all.'
    end as reason
from analysis.incidents
