-- One row per open incident of a project, never acknowledged, that only one pull request can have
-- caused: every suspect left is part of it, or its own results alone showed the drop.
select incident_id, suspect_prs[1] as pr
from analysis.incidents
where
    project = ? and status = 'open' and acknowledged_at is null and len(suspect_prs) = 1
    and (
        incident_id in (select incident_id from analysis.suspects where drops_shown > 0)
        or not exists (
            from analysis.suspects
            where
                suspects.incident_id = incidents.incident_id and not is_cleared
                and pr is distinct from suspect_prs[1]
        )
    )
