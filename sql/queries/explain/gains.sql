-- The improvements whose range holds the commit $commit, the broadest first, each with its id.
select incident_id, improvements.*, is_proven as is_cause_proven, is_narrowed
from v1.improvements
inner join analysis.shifts using (project, commit_order, is_suite_wide)
inner join analysis.causes using (incident_id)
inner join analysis.ranges using (incident_id)
where incident_id < 0 and (
    starts_with(improvements.commit_sha, $commit)
    or incident_id in (
        select incident_id from analysis.suspects where starts_with(commit_sha, $commit)
    )
)
order by tests desc, incident_id
