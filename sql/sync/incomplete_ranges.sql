-- One row per commit range of a project's live incidents, the most important first, with whether
-- all its commits are listed, and those of which it is not known what they changed.
select
    previous_sha,
    incidents.commit_sha,
    any_value(commits) as commits,
    coalesce(list(distinct suspects.commit_sha) filter (touches is null), []) as unknown_shas
from v1.incidents
inner join v1.suspects using (incident_id)
where
    project = ?
    and status in ('open', 'acknowledged')
    and not is_stale
    and regexp_full_match(previous_sha || ' ' || incidents.commit_sha, '[0-9a-f]{7,} [0-9a-f]{7,}')
group by previous_sha, incidents.commit_sha
having bool_or(commits is null or touches is null)
order by min(incidents.rank)
