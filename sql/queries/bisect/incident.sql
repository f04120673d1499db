-- What a bisection needs of an incident. Its ends are the same only if half of its size is ruled
-- out. The likelier a suspect, the more it weighs in halving them, and a cleared one hardly counts.
select
    [incidents.previous_sha, incidents.commit_sha] as ends,
    incident_id,
    project,
    test_ids,
    least(-ln(greatest(1 + worst_change_pct / 100, 1e-9)) / 2, analysis.large_drop()) as large_size,
    coalesce(
        list({sha: suspects.commit_sha, weight: if(is_cleared, 0.01, 1 / suspects.rank)})
        filter (suspects.is_range_whole),
        []
    ) as weights
from analysis.incidents
left join analysis.suspects using (incident_id)
where incident_id = ?
group by all
