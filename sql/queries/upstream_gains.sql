-- One row per commit that a project installed from main gained between $incident's runs.
select upstream, sha as commit_sha, committed_at, title
from analysis.upstream_commits
where incident_id = $incident and sha is not null
order by upstream, committed_at desc, sha
