-- One row per commit range of a project's live incidents whose commits are not all known.
select previous_sha, commit_sha
from v1.incidents
where
    project = ?
    and commits is null
    and status in ('open', 'acknowledged')
    and not is_stale
    and regexp_full_match(previous_sha || ' ' || commit_sha, '[0-9a-f]{7,} [0-9a-f]{7,}')
group by all
order by min(rank)
