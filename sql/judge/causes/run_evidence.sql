-- One row per incident and fact that its runs show: something recorded changed, or a commit was
-- measured again. Versions change often enough to meet a culprit by chance, so they prove nothing.
select
    incident_id,
    cause,
    true as is_for,
    -- What changed on one runner does not explain a drop on another.
    is_lasting
    and count(distinct lane_key) filter (is_lasting) over (partition by incident_id, cause)
    = lanes as is_decisive,
    is_decisive and key = 'cpu' as is_proof,
    false as is_rerun,
    format(
        '{} changed from {} to {}{}{}',
        if(key = 'cpu', 'the CPU', key), value_before, value_after,
        analysis.on_runners([run_differences.runner]), if(is_lasting, '', ', as it often does')
    ) as statement
from run_differences
inner join flanks using (incident_id, lane_key)
where cause = 'dependency' or cause = 'environment' and is_lasting
union all
select
    incident_id,
    'environment',
    turned_slow,
    true,
    true,
    true,
    analysis.short_sha(commit_ref) || if(
        turned_slow,
        format(' was fast at first, and slow when measured again on {}', slow_at::date),
        format(' was still fast when measured again on {}, after the drop', fast_at::date)
    )
from reruns
